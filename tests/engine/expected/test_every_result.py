"""The guard: no table, figure or numeric column goes without an independent expected value.

To register a result, add a test to its tab's file:

    @covers("error_variances")
    def test_error_variances_are_the_diagonal_of_sigma(case):
        expected = {"response": case.responses, "variance": np.diag(case.book.s)}
        assert_table(case.table("error_variances"), expected)

It runs on all the CASES of cases.py, or on those named in `cases=`. `case.book` is the textbook's fit. Expected values
come from there, from statsmodels or from SciPy, and never from the product, of which only the public API is used.
A result that depends on the kind of errors belongs in test_chosen_errors.py too.
"""

import importlib
import re
from pathlib import Path

import pytest

import mvlr_engine as mvlr
from tests.engine.expected.cases import CASES
from tests.engine.expected.compare import Drawn, assert_figure, assert_table


def catalogue():
    """Every id, whether or not some case calls for it, as the refusal of an unknown one lists them.

    Predictions for another file are asked for with that file, and so are not on the list.
    """
    with pytest.raises(mvlr.Refusal) as refusal:
        CASES["plain"].table("unknown")
    return {*re.findall(r"\w+", str(refusal.value).partition("The results are:")[2]), "file_predictions"}


def registered():
    files = Path(__file__).parent.glob("test_*.py")
    modules = [importlib.import_module(f"tests.engine.expected.{file.stem}") for file in files]
    tests = [test for module in modules for name, test in vars(module).items() if name.startswith("test_")]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", []) if mark.name == "covers"]
    return {id for mark in marks for id in mark.args}


def test_every_table_and_figure_has_expected_values():
    assert catalogue() == registered()


def test_a_numeric_column_with_no_expected_value_fails():
    with pytest.raises(AssertionError, match=r"no expected value for \['df'\]"):
        assert_table(CASES["plain"].table("working_df"), {"n": [70], "rank": [5]})


def test_a_drawn_number_with_no_expected_value_fails():
    case = CASES["plain"]
    with pytest.raises(AssertionError, match=r"no expected value for \['shade', 'marked'\]"):
        assert_figure(case.figure("covariance_heatmap"), Drawn("Heatmap", values=case.book.s))
