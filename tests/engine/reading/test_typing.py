import math

import pytest

from mvlr_engine.dataset import Kind
from mvlr_engine.reading import ImportSettings, convert, load_text, parse_cell
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.cells import cells, said


def column_of(texts, **settings):
    """Read `texts` as the column v, beside a column of row counts."""
    text = "id\tv\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(texts))
    return load_text(text, ImportSettings(**settings)).data


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["0,435", "1,286", "2,87"], [0.435, 1.286, 2.87]),
        (["1.234,56", "12.500", "7"], [1234.56, 12500, 7]),
        (["1\u202f234,56 €", "−3 €", "2\u00a0000 €"], [1234.56, -3, 2000]),
        (["$1,234.50", "(12.50)", "($3.00)", "-$4", "5.5-"], [1234.5, -12.5, -3, -4, -5.5]),
        (["1'234.5", "12,34,567", "１２"], [1234.5, 1234567, 12]),
        (["12.5%", "0.7 %", "100%"], [0.125, 0.007, 1]),
        (["1e-300", "+2.5E3", ".5", "5."], [1e-300, 2500, 0.5, 5]),
        (["5 kg", "6.5 kg", "7kg"], [5, 6.5, 7]),
        (["1", "NA", "n/a", ".", "-", "--", "#DIV/0!", "NaN", ""], [1] + [None] * 8),
    ],
)
def test_numbers_as_people_write_them(texts, expected):
    assert cells(column_of(texts)["v"]) == expected


@pytest.mark.parametrize("slip", ["3a", "<0.01", "12,5", "10²", "inf", "1e999", "3 g", "5%", "2024-01-31", "1 2"])
def test_a_slip_is_missing_and_the_note_leads_to_it(slip):
    data = column_of(["1.5", "2.5", slip, "4.5", "5.5"])
    assert cells(data["v"]) == [1.5, 2.5, None, 4.5, 5.5]
    assert data["v"].unreadable == {2: slip}
    [note] = data.notes
    assert (note.column, note.rows) == ("v", (2,))
    assert slip in note.text


def test_another_unit_is_not_taken_for_the_usual_one():
    assert cells(column_of(["5 mg", "6 mg", "1 g", "7 mg", "8 mg"])["v"]) == [5, 6, None, 7, 8]


@pytest.mark.parametrize(
    "texts", [["007", "A12", "B7", "12"], ["0", "1", "2", "3+"] * 5, ["TRUE", "FALSE"], ["9" * 18, "9" * 17 + "8"]]
)
def test_codes_are_levels_with_their_exact_text(texts):
    assert cells(column_of(texts)["v"]) == texts


def test_an_unsettled_decimal_mark_is_noted_and_can_be_chosen():
    data = column_of(["1,234", "5,678"])
    assert cells(data["v"]) == [1234, 5678]
    assert "“v”" in said(data)
    chosen = column_of(["1,234", "5,678"], decimal=",")
    assert cells(chosen["v"]) == [1.234, 5.678]
    assert not chosen.notes


def test_other_columns_settle_the_decimal_mark():
    data = load_text("a\tb\n1,5\t12.500\n2,5\t13.750\n").data
    assert cells(data["b"]) == [12500, 13750]
    assert not data.notes


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["03/02/2024", "13/02/2024"], ["2024-02-03", "2024-02-13"]),
        (["3/2/2024", "3/13/2024 1:30 PM"], ["2024-03-02", "2024-03-13 13:30:00"]),
        (["31.01.2024", "1.2.2024"], ["2024-01-31", "2024-02-01"]),
        (["31 Jan 2024", "March 2nd, 2024", "05-Oct-99"], ["2024-01-31", "2024-03-02", "1999-10-05"]),
        (["2024/01/31", "2024-02", "2024-03-01T01:00:00+02:00"], ["2024-01-31", "2024-02-01", "2024-03-01 01:00:00"]),
        (["2024-02-28", "2024-02-30", "2024-03-01"], ["2024-02-28", None, "2024-03-01"]),
    ],
)
def test_dates(texts, expected):
    column = column_of(texts)["v"]
    assert (column.kind, cells(column)) == (Kind.DATE, expected)


def test_an_unsettled_date_order_is_noted_and_can_be_chosen():
    assert "“v”" in said(column_of(["02/03/2024", "04/03/2024"]))
    chosen = column_of(["02/03/2024", "04/03/2024"], date_order="MDY")
    assert cells(chosen["v"]) == ["2024-02-03", "2024-04-03"]
    assert not chosen.notes


@pytest.mark.parametrize(("usual", "slip"), [("North", "north"), ("North", "North "), ("Süd", "Su\u0308d")])
def test_a_misspelt_level_is_merged_and_can_be_put_back(usual, slip):
    texts = [usual] * 5 + [slip, "East"]
    data = column_of(texts)
    assert data["v"].levels == ("East", usual)
    [note] = data.notes
    assert note.rows == (5,)
    assert cells(column_of(texts, keep=(note.put_back,))["v"]) == texts


@pytest.mark.parametrize("texts", [["AA", "Aa", "aa"] * 5, ["AA"] * 20 + ["Aa"] * 5 + ["aa"], ["CO", "Co"] * 5])
def test_levels_whose_case_matters_stay_apart(texts):
    assert cells(column_of(texts)["v"]) == texts


def test_markers_in_a_text_column():
    assert cells(column_of(["None", "NA", "EU"])["v"]) == ["None", "NA", "EU"]
    text = "x,v\n1,EU\nNA,US\n3,NA\n"
    data = load_text(text).data
    assert cells(data["v"]) == ["EU", "US", None]
    assert cells(load_text(text, ImportSettings(keep=(data.notes[0].put_back,))).data["v"]) == ["EU", "US", "NA"]


def test_missing_codes():
    texts = ["1.5", "-999", "2.5", "-999.0", "refused"]
    assert "-999" in said(column_of(texts[:3]))
    data = column_of(texts, missing_codes=("-999", "refused"))
    assert cells(data["v"]) == [1.5, None, 2.5, None, None]
    assert [note.rows for note in data.notes] == [(1, 3, 4)]


def test_changing_kind_keeps_unreadable_cells():
    numbers = column_of(["10", "2", "3a", "", "2"])["v"]
    levels = convert(numbers, Kind.CATEGORY)
    assert cells(levels) == ["10", "2", "3a", None, "2"]
    back = convert(levels, Kind.NUMBER)
    assert (cells(back), back.unreadable) == ([10, 2, None, None, 2], {2: "3a"})
    with pytest.raises(Refusal, match="No cell of “v”"):
        convert(column_of(["a", "b"])["v"], Kind.DATE)


@pytest.mark.parametrize(
    ("number", "date"), [("45352", "2024-03-01"), ("20240131", "2024-01-31"), ("1999", "1999-01-01")]
)
def test_numbers_become_dates(number, date):
    assert cells(convert(column_of([number, number])["v"], Kind.DATE)) == [date, date]


def test_a_typed_cell():
    assert [parse_cell(text, Kind.NUMBER) for text in ("1.234", "2,5", " −3 ")] == [1.234, 2.5, -3]
    assert parse_cell("13/1/1970", Kind.DATE) == 12
    assert math.isnan(parse_cell(" ", Kind.DATE))
    for text, kind, cause in [
        ("1,234", Kind.NUMBER, "1234 or 1.234"),
        ("2/3/2024", Kind.DATE, "2024-03-02 or 2024-02-03"),
        ("3a", Kind.NUMBER, "not a number"),
        ("soon", Kind.DATE, "not a date"),
    ]:
        with pytest.raises(Refusal, match=cause):
            parse_cell(text, kind)


@pytest.mark.parametrize("codes", [["01", "1", "001"], ["1.1", "1.10", "1.2"], ["00501", "10001", "02134"]])
def test_codes_that_look_like_numbers_can_be_put_back_as_spelt(opened, small_blocks, codes):
    text = "site,y\n" + "".join(f"{code},{row}\n" for row, code in enumerate(codes * 200))
    [note] = opened(text).data.notes
    assert cells(opened(text, keep=[note.put_back]).data["site"]) == codes * 200
