"""How a result is held against its expected values. Any number that is given none fails the test."""

import re
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.engine.expected.cases import CASES, EVERY_CASE

COMPARED = set()
"""The ids that the running test has compared. conftest.py holds each test to those that it says it covers."""


def covers(*ids, cases=tuple(CASES)):
    """Registers a test as the expected values of these results, and runs it on each of `cases` as `case`."""

    def register(test):
        on_each = pytest.mark.parametrize("case", [EVERY_CASE[name] for name in cases], ids=cases)
        return pytest.mark.covers(*ids)(on_each(test))

    return register


def assert_close(found, expected, what="", slack=0.0):
    """To seven digits, or to `slack`. A value that is 0 but for rounding may differ; a p-value, however small, not."""
    found, expected = np.asarray(found, float), np.asarray(expected, float)
    assert expected.ndim == 0 or found.shape == expected.shape, f"{what}: shape {found.shape}, not {expected.shape}"
    rounding = 0 if what.endswith((" p", "_p")) else 1e-9 * np.abs(np.nan_to_num(expected)).max(initial=0)
    assert_allclose(found, expected, rtol=1e-7, atol=max(slack, rounding), err_msg=what)


def assert_near(found, expected, key, share):
    """To a share of a column's typical size, of an interval's width, or of the logarithm of a p."""
    ours, theirs = np.asarray(found[key], float), np.asarray(expected[key], float)
    if key == "p" or key.startswith("p_"):
        ours, theirs = np.log(ours + 1e-300), np.log(theirs + 1e-300)
        scale = np.maximum(-theirs, 1)
    elif key.endswith(("low", "high")):
        stem = key.removesuffix("low").removesuffix("high")
        scale = np.asarray(expected[f"{stem}high"] - expected[f"{stem}low"]) / 2
    else:
        scale = np.maximum(np.abs(theirs), np.median(np.abs(np.nan_to_num(theirs))))
    assert_allclose((ours - theirs) / (scale + 1e-300), 0 * theirs, atol=share, err_msg=key)


def assert_table(table, expected, slack=None, share=0.0):
    """`expected` is whatever makes a DataFrame. Rows are matched by its text columns, and otherwise by their order.

    `slack` gives an absolute tolerance to columns that are found by numerical integration. `share` is the tolerance
    of `assert_near`, for a table that rests on an iteration or on rounded degrees of freedom.
    """
    COMPARED.add(table.id)
    found, expected = table.to_frame(), pd.DataFrame(expected)
    numeric = list(found.select_dtypes("number"))
    unchecked = [key for key in numeric if key not in expected]
    assert not unchecked, f"{table.id} has no expected value for {unchecked}"
    keys = [key for key in expected if key not in numeric]
    found, expected = (each.sort_values(keys, kind="stable") for each in (found, expected))
    found_keys, expected_keys = (each[keys].to_numpy(object, na_value="").tolist() for each in (found, expected))
    assert found_keys == expected_keys, table.id
    for key in numeric:
        if share:
            assert_near(found, expected, key, share)
        else:
            assert_close(found[key], expected[key], f"{table.id}: {key}", (slack or {}).get(key, 0.0))


def assert_matrix(table, rows, columns, values):
    """A table whose first column names its rows."""
    assert list(table.fields[0].values) == list(rows), table.id
    assert_table(table, dict(zip(columns, np.transpose(values), strict=True)))


def field(table, key):
    return next(each for each in table.fields if each.key == key)


class Drawn:
    """An expected layer, heatmap or diagram: the name of its class, and each of its numbers."""

    def __init__(self, kind, slack=0.0, **numbers):
        self.kind, self.slack, self.numbers = kind, slack, numbers

    def check(self, found, where):
        assert type(found).__name__ == self.kind, where
        values = {each.name: getattr(found, each.name) for each in fields(found) if each.name != "colour"}
        numeric = [
            name for name, value in values.items() if type(value) is int or isinstance(value, float | np.ndarray)
        ]
        unchecked = [name for name in numeric if name not in self.numbers]
        assert not unchecked, f"{where} has no expected value for {unchecked}"
        for name, expected in self.numbers.items():
            if name in numeric:
                assert_close(values[name], expected, f"{where}, {name}", self.slack)
            else:
                assert values[name] == expected, f"{where}, {name}"


def guide(value, vertical=False):
    return Drawn("Guide", value=value, vertical=vertical)


@dataclass
class Ellipse:
    """A closed line, `radius` from the centre by Mahalanobis' distance. A covariance of rank 1 makes it flat."""

    centre: np.ndarray
    covariance: np.ndarray
    radius: float
    share: float = 0.0

    def check(self, found, where):
        offsets = np.column_stack([found.x, found.y]) - self.centre
        assert_allclose(offsets[0], offsets[-1], atol=1e-9, err_msg=f"{where} is not closed")
        directions = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(12) * np.pi / 6])
        reach = self.radius * np.sqrt(np.diag(directions @ self.covariance @ directions.T))
        assert_close((offsets @ directions.T).max(axis=0), reach, f"{where}, reach", (1e-3 + self.share) * reach.max())
        if np.linalg.cond(self.covariance) < 1e8:
            distances = np.sqrt(np.diag(offsets @ np.linalg.inv(self.covariance) @ offsets.T))
            assert_close(distances, self.radius, f"{where}, radius", self.share * self.radius)


def assert_figure(figure, expected):
    """`expected` is a list of layers for each panel, or one `Drawn` for a heatmap or a diagram."""
    COMPARED.add(figure.id)
    if isinstance(expected, Drawn):
        expected.check(figure.body, figure.id)
        return
    assert [len(panel.layers) for panel in figure.body.panels] == [len(layers) for layers in expected], figure.id
    for i, (panel, layers) in enumerate(zip(figure.body.panels, expected, strict=True)):
        for j, (found, layer) in enumerate(zip(panel.layers, layers, strict=True)):
            layer.check(found, f"{figure.id}: panel {i}, layer {j}")


def words(result):
    """All the sentences around a table or figure."""
    return " ".join([result.lead, *result.footnotes])


def fixed(value, places=2):
    return f"{value:,.{places}f}".replace(",", "" if abs(value) < 10_000 else ",").replace("-", "−")


def fraction(value):
    return re.sub(r"\b0\.", ".", fixed(value, 3))


def four_digits(value):
    return fixed(value, max(0, 3 - int(f"{value:.3e}".split("e")[1])))


def df_text(df):
    return fixed(df, 0 if np.isclose(df, round(df)) else 1)


def p_text(p):
    return "p < .001" if p < 0.001 else f"p = {fraction(p)}"


def f_text(test):
    return f"F({df_text(test['df1'])}, {df_text(test['df2'])}) = {fixed(test['f'])}, {p_text(test['p'])}"
