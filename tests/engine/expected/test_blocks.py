"""Long data are taken in blocks of rows, and the seams between those leave no mark."""

import pytest

from tests.engine.expected.cases import CHOSEN_ERRORS, SANDWICHES
from tests.engine.expected.compare import assert_close

CASES = CHOSEN_ERRORS | {
    "bootstrap": SANDWICHES["HC3, weighted"].changed(standard_errors="bootstrap"),
    "bootstrap of groups": SANDWICHES["groups"].changed(standard_errors="bootstrap"),
    "HAC": SANDWICHES["HC3, weighted"].changed(standard_errors="HAC", order_by="t"),
}
TABLES = ["coefficients", "joint_tests", "hypothesis_tests", "predictions", "observations"]


def tables(case):
    return [case.table(id).to_frame().select_dtypes("number") for id in TABLES]


@pytest.mark.parametrize("name", CASES)
def test_small_blocks_give_what_one_block_gives(name, monkeypatch):
    whole = tables(CASES[name])
    for size, value in {"BLOCK_CELLS": 1, "MOST_BLOCK_CELLS": 1, "FEWEST_BLOCK_ROWS": 29, "THREADS": 1}.items():
        monkeypatch.setattr(f"mvlr_engine.support.blocks.{size}", value)
    for id, found, expected in zip(TABLES, tables(CASES[name].changed()), whole, strict=True):
        for key in expected:
            assert_close(found[key], expected[key], f"{id}: {key}", 1e-6)
