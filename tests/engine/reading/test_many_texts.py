import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

import mvlr_engine as mvlr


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
