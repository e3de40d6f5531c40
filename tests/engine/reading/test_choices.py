"""No group is lost, a doubt that would change the numbers is a question, and every choice can be reversed."""

from datetime import timedelta

import pytest

from mvlr_engine.reading import load_text, read
from mvlr_engine.reading.settings import AUTOMATIC, opposite
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.cells import cells, said, table
from tests.engine.reading.test_typing import column_of

DOSES = ["Control", "1", "2", "5", "10", "20", "50"]
ZONES = ["2024-03-09 12:00-07:00", "2024-03-10 12:00-06:00"]


@pytest.mark.parametrize(
    ("texts", "taken", "other"),
    [
        (DOSES * 3, DOSES * 3, [None, 1, 2, 5, 10, 20, 50] * 3),
        (DOSES, [None, 1, 2, 5, 10, 20, 50], DOSES),
        (["1E1", "2E1"] * 2, [10, 20] * 2, ["1E1", "2E1"] * 2),
        (["2.15", "1,875", "1.7"], [2.15, 1.875, 1.7], [2.15, 1875, 1.7]),
        (["1,234", "5,678"], [1234, 5678], [1.234, 5.678]),
        (["7.1", "7.3 p", ":", ": c", "8", "9"], [7.1, 7.3, None, None, 8, 9], [7.1, None, None, None, 8, 9]),
        (["02/03/2024", "04/03/2024"], ["2024-03-02", "2024-03-04"], ["2024-02-03", "2024-04-03"]),
        (ZONES, ["2024-03-09 19:00:00", "2024-03-10 18:00:00"], ["2024-03-09 12:00:00", "2024-03-10 12:00:00"]),
        (["08:00", "16:00"] * 2, ["08:00", "16:00"] * 2, [480, 960] * 2),
        (["NA", "EU"], ["NA", "EU"], [None, "EU"]),
    ],
)
def test_questions(texts, taken, other):
    data = column_of(texts)
    [question] = data.notes
    assert (cells(data["v"]), len(question.answers), question.column) == (taken, 2, "v")
    assert cells(column_of(texts, keep=[question.put_back])["v"]) == other
    assert cells(column_of(texts, keep=[opposite(question.put_back)])["v"]) == taken


@pytest.mark.parametrize(
    ("texts", "taken", "other"),
    [
        (["26:00:01", "59:30", "0:00:01.5"], [93_601, 3570, 1.5], ["26:00:01", "59:30", "0:00:01.5"]),
        (["20:00:00", "PT26H30M00S"], [72_000, 95_400], ["20:00:00", "PT26H30M00S"]),
        (["5%", "50%"], [0.05, 0.5], ["5%", "50%"]),
        (
            ["31/01/00", "31/03/45", "31/01/60"],
            ["2000-01-31", "2045-03-31", "1960-01-31"],
            ["1900-01-31", "1945-03-31", "1960-01-31"],
        ),
    ],
)
def test_other_choices_can_be_reversed(texts, taken, other):
    data = column_of(texts)
    assert cells(data["v"]) == taken
    assert cells(column_of(texts, keep=[data.notes[0].put_back])["v"]) == other


def test_a_rare_slip_that_repeats_is_no_group():
    assert cells(column_of(["1", "2", "3"] * 50 + ["3a"] * 2)["v"])[-3:] == [3, None, None]


def test_levels_that_look_like_the_missing_mark():
    assert cells(load_text("ion,x\nNa,1\nK,NA\nNA,3\n").data["ion"]) == ["Na", "K", None]
    assert cells(load_text("sign,x\n+,1\n-,-\n-,3\n").data["sign"]) == ["+", "-", "-"]


def test_codes_are_exactly_as_spelt(opened, small_blocks):
    codes = ["7"] * 500 + ["007", "7.0", "NA", "n/a", "north", "North", "North ", ""]
    text = "x,site\n" + "".join(f"{row},{code}\n" for row, code in enumerate(codes))
    data = opened(text, keep=["codes:site"]).data
    assert (cells(data["site"]), data.notes) == ([code or None for code in codes], ())


def test_durations_in_a_workbook(workbook):
    data = read(
        workbook(
            [["took"], *[[timedelta(minutes=30)], [timedelta(hours=1)]] * 3],
            options={"default_date_format": "[h]:mm:ss"},
        )
    )
    assert (cells(data["took"]), data["took"].description) == ([1800, 3600] * 3, "seconds")


def test_early_months():
    assert cells(column_of(["1850-01", "1899-12"])["v"]) == ["1850-01-01", "1899-12-01"]


@pytest.mark.parametrize(
    ("firsts", "are_names"),
    [
        ("1 2 5", True),
        ("a b c", True),
        ("1.5 2.5 3.5", False),
        ("a a b", False),
        ("2024-01-01 2024-01-02 2024-01-03", False),
    ],
)
def test_a_header_one_name_short(firsts, are_names):
    text = "x,y\n" + "".join(f"{first},{row}.5,{row}\n" for row, first in enumerate(firsts.split()))
    readings = {True: ["Row name", "x", "y"], False: ["x", "y", "Column C"]}
    data = load_text(text).data
    [question] = [note for note in data.notes if note.answers]
    assert data.names == readings[are_names]
    assert load_text(text, AUTOMATIC.choosing(question.put_back)).data.names == readings[not are_names]


@pytest.mark.parametrize("blank", ["", ","])
def test_a_remark_in_a_column_with_no_name(blank):
    data = load_text(f"x,y\n1,2{blank}\n3,5,checked\n4,4{blank}\n6,1{blank}\n").data
    assert table(data) == {"x": [1, 3, 4, 6], "y": [2, 5, 4, 1], "Column C": [None, "checked", None, None]}


def test_lines_in_quotes(opened, small_blocks):
    text = '"site,x"\n' + '"""a, b"",1.5"\n' * 300
    assert table(opened(text).data) == {"site": ["a, b"] * 300, "x": [1.5] * 300}
    assert opened(text, keep=["quotes"]).data.names == ["site,x"]
    assert table(opened('"x"\n"1,5"\n"2,5"\n').data) == {"x": [1.5, 2.5]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("# by, A, B\n# x,y\n#\n1,2\n# pause\n3,5\n", ["x", "y"]),
        ("% x y\n1 2\n3 5\n", ["x", "y"]),
        ("# two words\nx y\n1 2\n3 5\n", ["x", "y"]),
        ("#YY MM\n#yr m/s\n1 2\n3 5\n", ["YY", "MM"]),
        ("% fat,mass\n1,2\n3,5\n", ["% fat", "mass"]),
        ("#,mass\n1,2\n3,5\n", ["#", "mass"]),
        ("# one; two; three\n# more\n1,2\n3,5\n", ["Column A", "Column B"]),
    ],
)
def test_comment_lines(text, names):
    assert table(load_text(text).data) == dict(zip(names, ([1, 3], [2, 5]), strict=True))


@pytest.mark.parametrize("name", ["Contents", "Sheet1"])
def test_a_list_of_sheets_is_passed_over(workbook, name):
    listing = [["No.", "Sheet"], [1, "Table A"], [2, "Table B"], [3, "Table C"]]
    rows = [["x", "y"], [1, 2], [3, 5], [4, 4]]
    assert "“Table A” was read" in said(read(workbook(**{name: listing, "Table A": rows, "Table B": rows})))
    assert read(workbook(Index=[["day", "close"], [1, 2.5], [2, 3.5], [3, 1]], Other=rows)).names == ["day", "close"]


@pytest.mark.parametrize(("page", "names"), [("cp936", ["身高", "体重"]), ("cp950", ["身高", "體重"])])
def test_the_systems_own_code_page(opened, monkeypatch, page, names):
    monkeypatch.setattr("locale.getencoding", lambda: page)
    assert opened(f"{','.join(names)}\n1,2\n3,5\n".encode(page)).data.names == names


def test_decimal_commas_are_blamed_only_where_they_could_be_the_cause(opened):
    with pytest.raises(Refusal, match=r"Line 1 has 3 names, but most rows have 5 values\. Choose the header row"):
        opened("a,b,c\n1.5,2,3,4,5\n2.5,3,4,5,6\n")
