"""What SPSS, Stata, SAS and Parquet files say of their columns is believed."""

import random
import uuid
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from mvlr_engine import Model, analyze
from mvlr_engine.dataset import Kind
from mvlr_engine.reading import convert, read
from tests.engine.reading.cells import cells, said, table

AGREEMENT = {1: "Strongly disagree", 2: "Disagree", 3: "Neither", 4: "Agree", 5: "Strongly agree"}


@pytest.fixture
def saved(tmp_path):
    def save(form="sav", labels=None, options=None, **columns):
        options = (options or {}) | ({"variable_value_labels": labels} if labels else {})
        getattr(pyreadstat, f"write_{form}")(pd.DataFrame(columns), tmp_path / "file", **options)
        return tmp_path / "file"

    return save


@pytest.mark.parametrize("seed", range(30))
def test_random_labelled_files(saved, seed):
    rng = random.Random(seed)
    codes = sorted(rng.sample(range(-3, 13), rng.randint(2, 7)))
    labels = dict(zip(codes, rng.sample(["Low", "2", "10", "Süd", "a", "B", "None", "x y"], len(codes)), strict=True))
    form, nominal = rng.choice([("dta", False), ("sav", False), ("sav", True)])
    if nominal:
        labels = {code: label for code, label in labels.items() if rng.random() < 0.6 and not label.isdigit()}
    values = codes + rng.choices([*codes, None], k=40)
    rng.shuffle(values)
    options = {"column_labels": ["How far do you agree?"]} | ({"variable_measure": {"q": "nominal"}} if nominal else {})
    column = read(saved(form, {"q": labels} if labels else None, options, q=np.array(values, float)))["q"]

    assert column.levels == tuple(labels.get(code, str(code)) for code in codes)
    assert cells(column) == [None if code is None else labels.get(code, str(code)) for code in values]
    numbers = convert(column, Kind.NUMBER)
    back = convert(numbers, Kind.CATEGORY)
    assert cells(numbers) == values
    assert (back.levels, cells(back), back.description) == (column.levels, cells(column), "How far do you agree?")


def test_a_likert_item_is_a_response_at_once(saved):
    x, answers = [1, 2, 3, 4, 5, 6, 7], [1, 2, 2, 3, 5, 4, 5]
    analysis = analyze(read(saved(labels={"q": AGREEMENT}, q=answers, x=x)), Model(["q"], [("x",)]))
    assert analysis.table("coefficients").to_frame()["estimate"].tolist() == pytest.approx(
        np.polyfit(x, answers, 1)[::-1]
    )


def test_codes_that_share_a_label_stay_apart(saved):
    column = read(saved(labels={"q": {1: "North", 4: "Other", 5: "Other"}}, q=[5, 1, 4]))["q"]
    assert (column.levels, cells(column.as_number())) == (("North", "Other (4)", "Other (5)"), [5, 1, 4])


def test_labelled_texts(saved):
    path = saved(labels={"q": {"a": "Young", "b": "Old"}}, q=["b", "a", "c", ""])
    assert (read(path)["q"].levels, cells(read(path)["q"])) == (("Young", "Old", "c"), ["Old", "Young", "c", None])
    assert cells(read(path, keep=["labels:q"])["q"]) == ["b", "a", "c", None]


@pytest.mark.parametrize(
    ("values", "labels", "missing"),
    [
        ([1, 2, 3, 4, 5], {1: "Not at all", 5: "Very"}, []),
        ([-3, 0, 1, 3], {-3: "Bad", 3: "Good"}, []),
        ([20, 45, 60, 89], {89: "89 or older"}, []),
        ([1, 2, 6, 7, 8, 9], {1: "Never", 7: "Always", 8: "Don't know", 9: "Refused"}, [8, 9]),
        ([20, 45, 60, 999, -1], {999: "Ei vastausta", -1: "Inapplicable"}, [999, -1]),
    ],
)
def test_labelled_non_answers_on_a_scale(saved, values, labels, missing):
    path = saved(labels={"q": labels}, q=values)
    data = read(path)
    assert cells(data["q"]) == [None if value in missing else value for value in values]
    assert all(labels[code] in said(data) for code in missing)
    assert cells(read(path, keep=[note.put_back for note in data.notes])["q"]) == values


def test_a_non_answer_among_levels_stays_and_is_asked_about(saved):
    path = saved(labels={"q": AGREEMENT | {9: "Refused"}}, q=[1, 5, 9])
    [question] = [note for note in read(path).notes if note.answers]
    assert cells(read(path)["q"].as_number()) == [1, 5, 9]
    assert cells(read(path, keep=[question.put_back])["q"].as_number()) == [1, 5, None]


def since(year, month, day):
    return (datetime(2021, 7, 1) - datetime(year, month, day)).days


SPSS_SECONDS, DAYS = since(1582, 10, 14) * 86_400, since(1960, 1, 1)
DATES = {
    "sav": dict.fromkeys(["DATE11", "ADATE10", "JDATE7", "QYR8", "MOYR8", "WKYR10", "YMDHMS19"], SPSS_SECONDS),
    "por": {"SDATE10": SPSS_SECONDS},
    "dta": {"%td": DAYS, "%dD_m_Y": DAYS, "%-tdCCYY": DAYS, "%tc": DAYS * 864e5, "%tm": 738, "%tq": 246, "%th": 123},
    "xport": {"DATE9": DAYS, "YYMMDD10": DAYS, "MONYY7": DAYS, "E8601DA10": DAYS, "DATETIME20": DAYS * 86_400},
}


@pytest.mark.parametrize(
    ("form", "shown", "number", "expected"),
    [
        *((form, *each, "2021-07-01") for form, formats in DATES.items() for each in formats.items()),
        ("dta", "%ty", 2021, "2021-01-01"),
        ("dta", "%tw", 61 * 52 + 2, "2021-01-15"),
        ("dta", "%tm", -1, "1959-12-01"),
        ("sav", "TIME8", 100_000, 100_000),
        ("sav", "DTIME11", 100_000, 100_000),
        ("dta", "%tcHH:MM:SS", 90_500, 90.5),
        ("xport", "TIME8", 100_000, 100_000),
    ],
)
def test_dates_and_durations(saved, form, shown, number, expected):
    data = read(saved(form, options={"variable_format": {"T": shown}}, T=[float(number), None], X=[1.5, 2.5]))
    assert table(data) == {"T": [expected, None], "X": [1.5, 2.5]}
    assert (data["T"].description == "seconds") == (data["T"].kind is Kind.NUMBER)


@pytest.mark.parametrize("form", ["por", "xport", "sas7bdat"])
def test_sas_and_portable_files(saved, form):
    data = read(
        saved(form, options={"column_labels": ["Body mass", None]}, MASS=[1.5, None, 3.0], SITE=["a", "b", "a"])
    )
    assert table(data) == {"MASS": [1.5, None, 3], "SITE": ["a", "b", "a"]}
    assert data["MASS"].description == "Body mass"


@pytest.mark.parametrize("form", ["frame", "parquet", "stata"])
def test_single_precision_and_ordered_categories(tmp_path, form):
    sizes = pd.Categorical(["large", "small", "medium"], ["small", "medium", "large"], ordered=True)
    frame = pd.DataFrame({"x": np.array([0.1, 3.58, np.nan], np.float32), "size": sizes})
    if form != "frame":
        getattr(frame, f"to_{form}")(tmp_path / "file")
    data = read(frame if form == "frame" else tmp_path / "file")
    assert (cells(data["x"]), cells(data["size"])) == ([0.1, 3.58, None], ["large", "small", "medium"])
    assert data["size"].levels == ("small", "medium", "large")


def test_unusual_parquet_columns(tmp_path):
    columns = {
        "key": pa.array([uuid.UUID(int=row).bytes for row in range(3)], pa.uuid()),
        "when": pa.array([datetime(1500, 1, 1), datetime(2500, 1, 1), datetime(9999, 12, 31)]),
        "took": [timedelta(days=2), timedelta(seconds=-1.5), None],
        "site": [b"a", b"b", None],
    }
    pq.write_table(pa.table(columns), tmp_path / "file", use_deprecated_int96_timestamps=True)
    data = read(tmp_path / "file")
    expected = {"when": ["1500-01-01", "2500-01-01", None], "took": [172_800, -1.5, None], "site": ["a", "b", None]}
    assert table(data) == expected
    assert {"“key”", "“when”"} < set(said(data).replace(",", " ").replace(".", " ").split())
