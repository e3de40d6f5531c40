"""Table 1, against pandas and SciPy."""

import numpy as np
import pandas as pd
from scipy import stats

import mvlr_engine as mvlr
from mvlr_engine.preparation.edits import ExcludeRows, prepare
from mvlr_engine.reading import from_frame
from tests.engine.expected.cases import CASES, EVERY_CASE
from tests.engine.expected.compare import assert_table, covers, fraction, words
from tests.engine.test_scores import CALM, FRAME, cronbach, keyed


def used(case):
    rows = case.frame.drop(case.excluded)[[*case.responses, *case.analysis.model.predictors]]
    return rows if "missing" in case.options else rows.loc[case.book.rows.index]


def described(rows, levels, key=""):
    lines = []
    for name, cells in rows.items():
        lines += [
            {"variable": name, "level": level, "n": (cells == level).sum()}
            | {"percent": 100 * (cells == level).sum() / cells.count()}
            for level in levels.get(name, [])
        ] or [{"variable": name, "level": None, "n": cells.count(), "mean": cells.mean(), "sd": cells.std()}]
    frame = pd.DataFrame(lines, columns=["variable", "level", "n", "percent", "mean", "sd"])
    observed = frame.variable.map(rows.count()).mask(frame.variable.duplicated())
    return frame.iloc[:, 2:].add_suffix(key) if key else frame.assign(observed=observed)


@covers("descriptives", cases=["plain", "weighted", "factorial", "groups", "imputed"])
def test_each_column_is_described_overall_and_by_group(case):
    rows = used(case)
    levels = {name: sorted(rows[name].dropna().unique()) for name in ("g", "h") if name in rows}
    assert_table(case.table("descriptives", by="No groups"), described(rows, levels))
    others, table = rows.drop(columns="g"), case.table("descriptives")
    groups = [described(others[rows.g == level], levels, f"[{level}]") for level in levels["g"]]
    assert_table(table, pd.concat([described(others, levels), *groups], axis=1))
    assert table["summary"][0] == f"{rows.y1.mean():.2f} ({rows.y1.std():.2f})"
    assert f"g: q (n = {(rows.g == 'q').sum()})" in [each.label for each in table.shown_fields]


@covers("correlations", cases=["plain", "factorial", "groups", "order 2", "imputed", "no intercept"])
def test_correlations_have_scipys_p_only_where_it_can_be_trusted(case):
    rows, table = used(case).drop(columns="g", errors="ignore"), case.table("correlations")
    if "h" in rows:
        rows["h"] = rows.h.map({"u": 0, "v": 1} if "h: v" in table["variable"] else {"u": 1, "v": 0})
    has_p = "No p is given" not in words(table)
    assert case is EVERY_CASE["imputed"] or has_p == (case in (CASES["plain"], CASES["factorial"]))
    expected = {"number": np.arange(rows.shape[1]) + 1}
    for j, name in enumerate(rows.columns[:-1]):
        tests = [stats.pearsonr(*rows[[name, other]].dropna().to_numpy(float).T) for other in rows.columns[j + 1 :]]
        expected[f"r[{name}]"] = [np.nan] * (j + 1) + [each.statistic for each in tests]
        expected[f"p[{name}]"] = [np.nan] * (j + 1) + [each.pvalue if has_p else np.nan for each in tests]
    assert_table(table, expected)


@covers("scales", cases=["plain"])
def test_alpha_is_of_the_rows_used_and_goes_into_the_record_and_the_draft(case):
    data = prepare(from_frame(FRAME), [CALM, ExcludeRows(np.arange(30))])
    analysis, items = mvlr.analyze(data, mvlr.Model(["sleep"], ["calm"])), keyed(FRAME[30:]).dropna()
    expected = {"scale": ["calm"], "items": [4], "n": [len(items)], "alpha": [cronbach(items)]}
    assert_table(analysis.table("scales"), expected)
    for text in (analysis.draft()[0], dict(analysis.record())["Scale"]):
        assert f"α = {fraction(cronbach(items))}" in text and "with q2 reversed" in text
