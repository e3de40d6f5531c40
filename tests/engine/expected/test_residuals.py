"""The tables and sentences of the Residuals tab."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import signal, stats
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.tsa.stattools import acf

from mvlr_engine import Refusal
from tests.engine.expected import assumptions
from tests.engine.expected.cases import CASES, Case, sheet_rows
from tests.engine.expected.compare import assert_close, assert_table, covers, fixed
from tests.samples import synthetic

GROUPS = {
    "independence_tests": assumptions.independence,
    "normality_tests": assumptions.normality,
    "spread_tests": assumptions.equal_spread,
    "linearity_tests": assumptions.linearity,
}
SLACK = {"p": 1e-7}  # Durbin-Watson's is an integral, and Shapiro-Wilk's normal scores are approximate


@covers("assumption_tests", *GROUPS, cases=[name for name in CASES if name != "factorial"])
def test_each_test_of_an_assumption_follows_its_definition(case):
    groups = {id: pd.DataFrame(rows(case.book)) for id, rows in GROUPS.items()}
    every = pd.concat([*groups.values(), pd.DataFrame(assumptions.diagonal_sigma(case.book))])
    assert_table(case.table("assumption_tests"), every, SLACK)
    for id, rows in groups.items():
        assert_table(case.table(id), rows.dropna(subset="statistic"), SLACK)


@covers(cases=["factorial"])
def test_an_assumption_with_no_test_to_give_has_no_table(case):
    groups = {id: pd.DataFrame(rows(case.book)) for id, rows in GROUPS.items()}
    every = pd.concat([*groups.values(), pd.DataFrame(assumptions.diagonal_sigma(case.book))])
    assert_table(case.table("assumption_tests"), every, SLACK)
    assert groups.pop("linearity_tests").statistic.isna().all()
    with pytest.raises(Refusal, match="already has every curve"):
        case.table("linearity_tests")
    for id, rows in groups.items():
        assert_table(case.table(id), rows.dropna(subset="statistic"), SLACK)


def influence(book, among=slice(None)):
    positions = book.rows.index[among]
    measures = {"leverage": book.h[among], "mahalanobis2": book.distance[among], "cooks_distance": book.cooks[among]}
    return {"row": positions + 1, "sheet_row": sheet_rows(positions)} | measures


@covers("observations")
def test_every_row_has_the_residuals_and_leverage_of_statsmodels(case):
    book = case.book

    def rows(j):
        peer = sm.OLS((book.root_w * book.y)[:, j], book.root_w * book.x).fit().get_influence()
        inside = peer.resid_studentized_internal
        outside = inside * np.sqrt((book.df - 1) / (book.df - inside**2))
        own = {"response": book.responses[j], "fitted": book.fitted[:, j], "residual": book.e[:, j]}
        return pd.DataFrame(influence(book) | own | {"studentized": outside, "leverage": peer.hat_matrix_diag})

    assert_table(case.table("observations"), pd.concat(map(rows, range(book.m))))
    assert_table(case.table("observations", response=book.responses[-1]), rows(book.m - 1))


def test_cooks_distance_and_press_are_what_deleting_each_row_gives():
    case = CASES["no intercept"]
    book, cooks, press = case.book, [], 0
    for i in range(book.n):
        kept = np.arange(book.n) != i
        b = np.linalg.lstsq((book.root_w * book.x)[kept], (book.root_w * book.y)[kept])[0]
        shift = book.root_w * book.x @ (book.b - b)
        cooks.append(np.trace(shift.T @ shift @ np.linalg.inv(book.s)) / book.k)
        press += book.w[i] * (book.y[i] - book.x[i] @ b) ** 2
    assert_close(case.table("observations", response="y1")["cooks_distance"], cooks)
    assert_close(case.table("fit")["press"], press)


def outliers(book):
    """Beyond Bonferroni's 2% limit, on T² or on any studentised residual."""
    joint = book.t_squared / book.df > stats.beta.isf(0.02 / book.n, book.m / 2, (book.df - book.m) / 2)
    single = np.abs(book.studentised) > stats.t.isf(0.01 / (book.n * book.m), book.df - 1)
    return joint | single.any(axis=1)


@covers("unusual_rows")
def test_unusual_rows_are_the_flagged_the_most_distant_and_those_of_most_leverage(case):
    book, table = case.book, case.table("unusual_rows")
    listed = book.rows.index.get_indexer(table.positions)
    assert_table(table, influence(book, listed))
    far, strong, flags = outliers(book), book.cooks > book.m, pd.Series(table["flag"]).fillna("")
    assert set(listed[flags.str.contains("outlier")]) == set(np.flatnonzero(far))
    assert set(listed[flags.str.contains("sways")]) == set(np.flatnonzero(strong))
    assert table.lead.startswith(f"{(far | strong).sum()} row" if (far | strong).any() else "No row")
    for key, values in (("mahalanobis2", book.distance), ("leverage", book.h)):
        assert_close(np.sort(table[key])[-5:], np.sort(values)[-5:])
    assert len(table) <= 10 + (far | strong).sum()


def finding(case, check):
    """A check's verdict and its sentence."""
    return tuple(case.table("checks").to_frame().set_index("check").loc[check, ["verdict", "message"]])


@covers("checks", cases=["plain"])
def test_the_report_card_passes_sound_data_and_counts_their_rows(case):
    ids = ["independence", "normality", "equal_covariance", "linearity", "unusual_rows", "collinearity", "sample_size"]
    assert_table(case.table("checks"), {"check": [*ids, "missing_data"], "verdict": "ok"})
    assert finding(case, "sample_size")[1] == "70 rows are enough for 5 coefficients and 3 responses."


@pytest.mark.parametrize(
    ("rows", "verdict", "advice"),
    [(7, "problem", "use at least 8, and better 23."), (8, "caution", "23 would be safer."), (23, "ok", "responses.")],
)
def test_the_card_asks_for_five_spare_rows_and_would_like_twenty(rows, verdict, advice):
    found, sentence = finding(Case(synthetic(rows), ["a", "b"]), "sample_size")
    assert found == verdict
    assert sentence.startswith(f"{rows} rows")
    assert advice in sentence


@pytest.mark.parametrize(("lag", "habit"), [(1, "follow on from the row before"), (6, "echo those 6 rows before")])
def test_the_card_gives_the_lag_and_size_of_an_autocorrelation(lag, habit):
    frame = synthetic(200)
    errors = signal.lfilter([1], [1, *[0] * (lag - 1), -0.6], np.random.default_rng(1).normal(size=200))
    case = Case(frame.assign(y1=frame.a + errors), ["a"], ["y1"])
    assert f"y1 {habit} (correlation {fixed(acf(case.book.r[:, 0])[lag])})" in finding(case, "independence")[1]


def test_the_card_gives_the_correlation_with_another_responses_row_before():
    frame, errors = synthetic(200), np.random.default_rng(1).normal(size=(2, 200))
    case = Case(frame.assign(y1=errors[0], y2=errors[1] - np.roll(errors[0], 1)), ["a"], ["y1", "y2"])
    first, second = case.book.r.T
    r = second[1:] @ first[:-1] / np.sqrt((first @ first) * (second @ second))
    assert f"y2 depend on those of y1 a row before (correlation {fixed(r)})" in finding(case, "independence")[1]


def test_the_card_gives_an_outliers_row_and_its_studentised_residual():
    case = CASES["no intercept"]
    size = case.book.studentised[case.book.rows.index.get_loc(11), 0]
    sentence = finding(case, "unusual_rows")[1]
    assert f"row {sheet_rows(11)}," in sentence
    assert sentence.endswith(f"y1 is high by {fixed(size, 1)}σ.")


def test_the_card_gives_the_root_of_the_variance_inflation():
    frame = synthetic()
    case = Case(frame.assign(b=frame.a + 0.004 * frame.b), ["a", "b"])
    widening = np.sqrt(variance_inflation_factor(case.book.x, 1))
    assert f"up to {widening:.0f} times as wide" in finding(case, "collinearity")[1]
