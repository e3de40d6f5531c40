import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from numpy.testing import assert_array_equal

import mvlr_engine as mvlr
from tests.engine.reading.cells import said


def test_ids_and_timestamps_that_recur_late_are_read_exactly(tmp_path):
    random, rows = np.random.default_rng(0), 120_000
    serials = np.concatenate([random.permutation(100_000), random.integers(100_000, size=20_000)])
    ids = pd.Series([f"{'Zaé𝔘Ａ'[serial % 5]}-{serial}" for serial in serials]).mask(random.random(rows) < 0.01)
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(serials, "min")
    typed = ids.mask(ids.notna() & (random.random(rows) < 0.001), ids + " ")
    pd.DataFrame({"id": typed, "at": times, "y": random.normal(size=rows)}).to_csv(tmp_path / "ids.csv", index=False)

    data = mvlr.read(tmp_path / "ids.csv")
    assert list(data["id"].levels) == sorted(set(ids.dropna()))
    assert_array_equal(np.array([*data["id"].levels, ""], object)[data["id"].values], ids.fillna(""))
    assert_array_equal(np.round(data["at"].values * 1440), serials + 19_723 * 1440)


def test_subtotals_headers_and_markers_are_found_all_through_a_column_of_ids(opened):
    def section(first):
        rows = (f"{'-' if row % 10 == 5 else f'P{row}'},{row % 7},2\n" for row in range(first, first + 10_000))
        total = sum(row % 7 for row in range(first, first + 10_000))
        return f"id,x,y\n{''.join(rows)}Subtotal,{total},20000\n"

    data = opened("".join(map(section, range(0, 120_000, 10_000)))).data
    assert (len(data), len(data["id"].levels)) == (120_000, 108_001)
    assert "In “id”, “-” was kept as a level" in said(data)


def test_broken_letters_among_many_texts_are_refused(tmp_path):
    texts = pa.array([*(b"P%d" % row for row in range(6_000)), b"P\xff"]).view(pa.string())
    pyarrow.parquet.write_table(pa.table({"id": texts}), tmp_path / "ids.parquet")
    with pytest.raises(mvlr.Refusal):
        mvlr.read(tmp_path / "ids.parquet")
