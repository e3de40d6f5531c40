"""Long data are taken in blocks of rows, and the seams between those leave no mark."""

import pytest

from tests.engine.expected.cases import CHOSEN_ERRORS, SANDWICHES, uneven
from tests.engine.expected.compare import assert_close

CASES = CHOSEN_ERRORS | {
    "bootstrap": SANDWICHES["HC3, weighted"].changed(standard_errors="bootstrap"),
    "bootstrap of groups": SANDWICHES["groups"].changed(standard_errors="bootstrap"),
    "groups longer than a block": SANDWICHES["groups"].changed(uneven(260, 10, 8)),
    "HAC": SANDWICHES["HC3, weighted"].changed(standard_errors="HAC", order_by="t"),
}
TABLES = ["coefficients", "joint_tests", "hypothesis_tests", "predictions", "scenarios", "observations"]


def tables(case):
    return [case.table(id).to_frame().select_dtypes("number") for id in TABLES]


def assert_same(these, those):
    for id, found, expected in zip(TABLES, these, those, strict=True):
        for key in expected:
            assert_close(found[key], expected[key], f"{id}: {key}", 1e-6)


@pytest.mark.parametrize("name", CASES)
def test_small_blocks_give_what_one_block_gives(name, monkeypatch):
    whole = tables(CASES[name])
    for size, value in {"BLOCK_CELLS": 1, "MOST_BLOCK_CELLS": 1, "FEWEST_BLOCK_ROWS": 29, "THREADS": 1}.items():
        monkeypatch.setattr(f"mvlr_engine.support.blocks.{size}", value)
    assert_same(tables(CASES[name].changed()), whole)


@pytest.mark.parametrize("name", CASES)
def test_the_ways_of_wide_models_give_what_those_of_narrow_ones_give(name, monkeypatch):
    narrow = tables(CASES[name])
    monkeypatch.setattr("mvlr_engine.fitting.row_maps.MANY_COLUMNS", 1)
    monkeypatch.setattr("mvlr_engine.fitting.estimators.autoregressive.MOST_CROSSED", 0)
    assert_same(tables(CASES[name].changed()), narrow)
