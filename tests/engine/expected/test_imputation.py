"""Multiple imputation: it finds known coefficients, and no imputed value passes for an observed one."""

from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
import pytest

import mvlr_engine as mvlr
from tests.engine.expected.cases import IMPUTED
from tests.engine.expected.compare import assert_close, assert_table, covers
from tests.engine.expected.textbook import Textbook
from tests.samples import analyse, completed_copies, data_tab


def used_rows(case):
    return case.frame.drop(case.excluded)


@covers("imputed_values", cases=list(IMPUTED))
def test_the_blanks_of_each_column_are_counted(case):
    rows = used_rows(case)
    blanks = rows.isna().sum().loc[lambda counts: counts > 0]
    expected = {"imputed": blanks, "observed": len(rows) - blanks, "share": blanks / len(rows)}
    assert_table(case.table("imputed_values"), pd.DataFrame(expected).reset_index(names="column"))


@covers(cases=list(IMPUTED))
def test_each_copy_keeps_every_observed_value_and_fills_every_blank_afresh(case):
    rows, copies = used_rows(case), completed_copies(case.analysis, case.frame)
    for copy in copies:
        assert copy.notna().all(axis=None)
        assert ((copy == rows) | rows.isna()).all(axis=None)
    assert len({copy.a[rows.a.isna()].iloc[0] for copy in copies}) == len(copies) == 30


def numbers_in(result):
    """All that a table or a figure holds, however deep."""
    if is_dataclass(result):
        result = [getattr(result, each.name) for each in fields(result)]
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list | tuple):
        return np.concatenate([np.empty(0), *map(numbers_in, result)])
    is_numeric = isinstance(result, float | np.ndarray) and np.asarray(result).dtype == float
    return np.ravel(result) if is_numeric else np.empty(0)


@covers(cases=list(IMPUTED))
def test_no_imputed_value_is_in_any_table_plot_or_export_of_the_data(case):
    analysis, blank = case.analysis, used_rows(case)[["y1", "y2", "a"]].isna()
    imputed = np.hstack([copy[blank.columns].to_numpy()[blank] for copy in completed_copies(analysis, case.frame)])
    shown = {entry.id: analysis.result(entry.id) for entry in analysis.entries()}
    shown |= {"data": analysis.data_with_fit(), "inputs": analysis.inputs(), "Data tab": data_tab(analysis, "a")}
    assert [id for id, result in shown.items() if np.isin(numbers_in(result), imputed).any()] == []
    assert np.isin(case.frame.a.dropna(), numbers_in(shown["data"])).all()


@covers(cases=["imputed"])
def test_only_complete_rows_have_residuals(case):
    book, rows = case.book, used_rows(case).dropna()
    data = pd.DataFrame({each.label: each.values for each in case.analysis.data_with_fit().fields})
    residuals = pd.DataFrame(rows[book.responses] - book.design(rows) @ book.b).reindex(case.frame.index)
    assert_close(data[[f"Residual {name}" for name in book.responses]], residuals)
    assert (data[case.frame.columns].isna() == case.frame.isna()).all(axis=None)
    observations = case.table("observations", response="y1")
    assert_close(observations["residual"], residuals.y1.dropna())
    assert_close(observations["studentized"], book.copies[0].refit(rows).studentised[:, 0])


def known_model(terms, rows, seed, groups=0):
    """Correlated predictors, and responses in which each coefficient is 0.8 or −0.5."""
    random = np.random.default_rng(seed)
    school = np.arange(rows) % max(groups, 1)
    z = random.normal(size=rows)
    x = 0.5 * z + random.normal(size=rows)
    g = np.array(["p", "q", "r"])[np.digitize(0.6 * z + random.logistic(size=rows), [-0.7, 0.7])]
    frame = pd.DataFrame({"x": x, "z": z, "g": g, "school": school, "y1": x, "y2": z})
    frame["size"] = random.normal(size=max(groups, 1))[school]
    frame[["y1", "y2"]] = random.normal(size=(rows, 2)) @ [[1, 0.6], [0, 0.8]]
    frame[["y1", "y2"]] += random.normal(size=(max(groups, 1), 2))[school] * bool(groups)
    design = Textbook(frame[:200], ["y1", "y2"], terms).design(frame)
    frame[["y1", "y2"]] += np.outer(design.sum(axis=1), [0.8, -0.5])
    return frame


def lost_where_y1_is_high(frame, columns, seed):
    """Missing at random, in a way that biases a fit to the complete rows."""
    random, rank = np.random.default_rng(seed), frame.y1.rank(pct=True)
    return frame.assign(**{name: frame[name].mask(random.random(len(frame)) < 0.7 * rank**2) for name in columns})


KNOWN = {
    "numbers": (["x", "z"], ["x", "y2"], {}),
    "a product": (["x", "z", ["x", "z"]], ["x", "z"], {}),
    "a power": (["x", "z", ["x", "x"]], ["x"], {}),
    "a factor in a product": (["x", "z", "g", ["x", "g"]], ["g", "x"], {}),
    "numeric codes": (["z", "g"], ["g", "y2"], {"categorical": ["g"]}),
    "groups": (["x", "z", "size"], ["x", "y2", "size"], {"cluster_by": "school"}),
}


@pytest.mark.parametrize("name", KNOWN)
def test_imputing_finds_the_coefficients_that_dropping_rows_misses(name):
    terms, lacking, options = KNOWN[name]
    whole = known_model(terms, 1500, 1, groups=250 * ("cluster_by" in options))
    frame = lost_where_y1_is_high(whole, lacking, 2)
    frame = frame.assign(g=frame.g.map({"p": 2, "q": 5, "r": 9})) if "categorical" in options else frame

    def misses(missing):
        """In standard errors."""
        table = analyse(frame, terms, ["y1", "y2"], missing=missing, **options).table("coefficients")
        return np.abs(table["estimate"] - np.repeat([0.8, -0.5], len(table) // 2)) / table["std_error"]

    assert misses("impute").max() < 3 < misses("drop").max()


def test_a_comparison_takes_a_groups_own_level_from_its_other_rows_too():
    frame = known_model(["x"], 200, 3, groups=40).assign(arm=lambda rows: np.where(rows.school % 2, "a", "b"))
    frame = frame.assign(y1=frame.y1 + (frame.arm == "a"))
    whole, lacking = (
        analyse(each, ["x", "arm"], ["y1"], cluster_by="school", missing="impute", compare_with=["x"])
        for each in (frame, frame.assign(arm=frame.arm.mask(frame.index % 3 == 0)))
    )
    assert_close(lacking.table("comparison_test")["f"], whole.table("comparison_test")["f"])


@pytest.mark.parametrize("options", [{}, {"cluster_by": "school"}], ids=["rows", "groups"])
def test_a_blank_that_the_rest_of_its_row_fixes_is_drawn_close_to_it(options):
    """The sums of squares are differences of cross-products, which must not come out below 0 in an exact fit."""
    whole = known_model(["x", "z"], 300, 4, groups=30).eval("y2 = 3 * x - z")
    frame = whole.assign(y2=whole.y2.mask(whole.index % 7 == 0), x=whole.x.mask(whole.index % 7 == 1))
    analysis = analyse(
        frame.assign(twice=2 * frame.z), ["x", "z", "g", "twice"], ["y1", "y2"], missing="impute", **options
    )
    assert_close(completed_copies(analysis, frame)[-1][["x", "y2"]], whole[["x", "y2"]], slack=0.01)


def test_the_limit_on_copies_counts_only_the_columns_that_have_blanks(monkeypatch):
    monkeypatch.setattr("mvlr_engine.fitting.estimators.multiple_imputation.MOST_COPIED", 150)
    whole = known_model(["x", "z"], 100, 1, groups=20)
    one, two = (lost_where_y1_is_high(whole, columns, 2) for columns in (["x"], ["x", "y2"]))
    assert analyse(one, ["x", "z"], ["y1", "y2"], missing="impute").fit.blanks
    for frame, options in ((two, {}), (one, {"cluster_by": "school"})):
        with pytest.raises(mvlr.Refusal, match=r"30 copies .* at most 150"):
            analyse(frame, ["x", "z"], ["y1", "y2"], missing="impute", **options)


def test_progress_rises_from_the_first_sweep_to_the_last():
    frame, done = lost_where_y1_is_high(known_model(["x"], 60, 1), ["x"], 2), []
    with mvlr.reporting_to(lambda stage, fraction: done.extend([fraction] * (stage == "Imputing"))):
        analyse(frame, ["x"], ["y1", "y2"], missing="impute")
    assert done == sorted(done)
    assert (done[0] < 0.02, done[-1]) == (True, 1)


def test_too_many_copies_for_an_r_script_are_refused(monkeypatch):
    monkeypatch.setattr("mvlr_engine.results.script.data_file.MOST_COPIED_CELLS", 1000)
    with pytest.raises(mvlr.Refusal, match="over 1,000 cells"):
        IMPUTED["imputed"].analysis.r_script("data.csv")
