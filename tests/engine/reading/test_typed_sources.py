import gc
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from mvlr_engine.reading import ImportSettings, from_frame, read
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.cells import cells, said, table

EXPECTED = {
    "x": [1.5, None, None],
    "count": [1, None, 3],
    "group": ["10", "9", None],
    "ok": ["TRUE", "FALSE", "TRUE"],
    "when": ["2024-01-31 12:00:00", None, "1960-01-01"],
    "day": ["2024-01-31", None, "2024-02-01"],
    "name": ["b", None, "a"],
    "price": [0.1, 2.5, None],
}


def mixed_frame():
    return pd.DataFrame(
        {
            "x": [1.5, np.nan, np.inf],
            "count": pd.array([1, None, 3], "Int64"),
            "group": pd.Categorical(["10", "9", None]),
            "ok": [True, False, True],
            "when": pd.to_datetime(["2024-01-31 12:00", None, "1960-01-01 00:00"]).tz_localize("Asia/Tokyo"),
            "day": [date(2024, 1, 31), None, date(2024, 2, 1)],
            "name": ["b", None, "a"],
            "price": [Decimal("0.1"), Decimal("2.5"), None],
        }
    )


def test_a_frame():
    frame = mixed_frame()
    data = from_frame(frame)
    assert table(data) == EXPECTED
    assert data["group"].levels == ("9", "10")
    assert [(note.column, note.rows) for note in data.notes] == [("x", (2,))]
    pd.testing.assert_frame_equal(frame, mixed_frame())


def test_parquet(tmp_path):
    mixed_frame().assign(nested=[[1], [2], []]).to_parquet(tmp_path / "table.parquet")
    data = read(tmp_path / "table.parquet")
    assert table(data) == EXPECTED
    assert "“nested”" in said(data)


def test_a_frames_names_become_distinct_texts():
    assert from_frame(pd.DataFrame([[1, 2, 3]], columns=[0, "a", "a"])).names == ["0", "a", "a (2)"]


@pytest.mark.parametrize("rows", [5, 600_000])
def test_changing_a_frame_later_does_not_change_the_dataset(rows):
    frame = pd.DataFrame({"a": np.ones(rows), "b": np.ones(rows)})
    column = from_frame(frame)["a"]
    assert np.shares_memory(column.values, frame["a"].to_numpy()) == (rows > 5)
    gc.collect()
    frame.iloc[0, 0] = 7
    frame *= 2
    assert (column.values == 1).all()


def test_a_large_frame_stored_by_rows():
    numbers = np.arange(600_000.0).reshape(-1, 3)
    numbers[-1, 1] = -np.inf
    data = from_frame(pd.DataFrame(numbers, copy=False))
    assert np.array_equal(data["2"].values, numbers[:, 2])
    assert data["1"].unreadable == {199_999: "-inf"}


@pytest.mark.parametrize("source", [pd.DataFrame(), pd.DataFrame({"a": []}), pd.DataFrame({"a": [[1]]}), [1, 2]])
def test_what_is_no_table_is_refused(source):
    with pytest.raises(Refusal):
        read(source)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_only_fully_labelled_codes_are_categories(tmp_path, write):
    frame = pd.DataFrame({"sex": [1, 2, 1], "pain": [0, 5, 10], "day": [date(2024, 1, 31)] * 3, "x": [1.5, None, 2]})
    labels = {"sex": {1: "male", 2: "female"}, "pain": {0: "none", 10: "worst"}}
    write(frame, tmp_path / "survey", variable_value_labels=labels)
    data = read(tmp_path / "survey")
    assert table(data) == {
        "sex": ["male", "female", "male"],
        "pain": [0, 5, 10],
        "day": ["2024-01-31"] * 3,
        "x": [1.5, None, 2],
    }
    assert cells(read(tmp_path / "survey", keep=[data.notes[0].put_back])["sex"]) == [1, 2, 1]


def test_spss_user_missing_codes(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"x": [1, 99, 3]}), tmp_path / "a.sav", missing_ranges={"x": [99]})
    assert cells(read(tmp_path / "a.sav")["x"]) == [1, None, 3]


def test_settings_survive_json():
    settings = ImportSettings("S", 0, "B3:F120", ";", ",", "MDY", "cp1251", ("-999",), ("totals",))
    assert {ImportSettings.from_json(settings.to_json())} == {settings}


@pytest.mark.parametrize(
    "bad",
    [
        [],
        {"colour": 1},
        {"header_row": -1},
        {"header_row": True},
        {"cell_range": "B3"},
        {"delimiter": ";;"},
        {"decimal": []},
        {"date_order": "DYM"},
        {"encoding": "hex"},
        {"missing_codes": "-999"},
        {"sheet": 1},
    ],
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(Refusal):
        ImportSettings.from_json(bad)
