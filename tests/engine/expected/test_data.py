"""The Data tab, and the data as exported with the model's values."""

import numpy as np
import pandas as pd

from mvlr_engine import export
from tests.engine.expected.cases import CASES
from tests.engine.expected.compare import Drawn, assert_close, assert_figure, assert_matrix, assert_table, four_digits
from tests.samples import data_tab

CASE = CASES["no intercept"]
FRAME, MARKED = CASE.frame, ["y1", "y2", "y3", "a", "b"]


def test_each_column_is_described_as_pandas_describes_it():
    table, numbers = data_tab(CASE.analysis, "a")["columns"], FRAME.select_dtypes("number")
    expected = {"valid": FRAME.count(), "missing": FRAME.isna().sum(), "mean": numbers.mean()}
    expected |= {"min": numbers.min(), "max": numbers.max(), "levels": FRAME[["g", "h"]].nunique()}
    assert_table(table, pd.DataFrame(expected).loc[FRAME.columns].reset_index(names="column"))


def test_a_number_column_has_its_summary_and_histogram():
    shown, a = data_tab(CASE.analysis, "a"), FRAME.a.dropna()
    facts = {"Smallest": a.min(), "Median": a.median(), "Largest": a.max(), "Mean": a.mean()}
    facts = {name: four_digits(value) for name, value in (facts | {"Standard deviation": a.std()}).items()}
    assert shown["facts"] == {"Values": "59", "Missing": "1", **facts}
    counts, edges = np.histogram(a, int(np.sqrt(len(a))))
    bars = Drawn("Bars", x=(edges[1:] + edges[:-1]) / 2, heights=counts, width=edges[1] - edges[0])
    assert_figure(shown["distribution"], [[bars]])


def test_a_category_has_the_count_of_each_level():
    counts = FRAME.g.value_counts().sort_index()
    stems = Drawn("Intervals", places=[0, 1, 2], centres=counts, low=0, high=counts)
    assert_figure(data_tab(CASE.analysis, "g")["distribution"], [[stems]])


def test_correlations_are_pearsons_over_the_complete_rows():
    table = data_tab(CASE.analysis, "a")["correlations"]
    assert_matrix(table, MARKED, MARKED, np.corrcoef(FRAME.dropna()[MARKED].T))


def test_the_scatter_matrix_has_the_complete_rows_and_histograms_on_its_diagonal():
    rows = FRAME.dropna()

    def layer(x, y):
        if x != y:
            return Drawn("Points", x=rows[x], y=rows[y], positions=rows.index)
        counts, edges = np.histogram(rows[x], int(np.sqrt(len(rows))))
        heights = edges[0] + np.ptp(edges) * counts / counts.max()
        return Drawn("Band", x=np.repeat(edges, 2)[1:-1], low=edges[0], high=np.repeat(heights, 2))

    assert_figure(data_tab(CASE.analysis, "a")["scatter_matrix"], [[layer(x, y)] for y in MARKED for x in MARKED])


def test_exported_data_have_each_used_rows_values_in_its_own_place(tmp_path):
    case = CASES["weighted"]
    book = case.book
    export.save_data(case.analysis, tmp_path / "data.csv")
    expected = {"Leverage": book.h, "Mahalanobis D²": book.distance, "Cook's D": book.cooks}
    for name, values in (("Fitted", book.fitted), ("Residual", book.e), ("Studentised", book.studentised)):
        expected |= {f"{name} {response}": values[:, j] for j, response in enumerate(book.responses)}
    expected = pd.DataFrame(expected, book.rows.index).reindex(case.frame.index)
    found = pd.read_csv(tmp_path / "data.csv")
    assert_close(found[expected.columns], expected)
    assert list(found["Left out"].notna()) == list(expected.Leverage.isna())
