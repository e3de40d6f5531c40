import re
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from mvlr_engine.reading import ImportSettings, load, read
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.binary_workbooks import open_document, xls, xlsb
from tests.engine.reading.cells import cells, said, table

ROWS = [["x", "y"], [1.5, 10], [2.5, 30], [4.5, 20]]
PLAIN = {"x": [1.5, 2.5, 4.5], "y": [10, 30, 20]}
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(autouse=True, params=["whole", "in runs"])
def either_way(request, monkeypatch):
    """Each case is read as an ordinary sheet is, and as a very large one is."""
    monkeypatch.setattr("mvlr_engine.reading.formats.workbook.sheet_xml.SCAN_BYTES", 100)
    if request.param == "in runs":
        request.getfixturevalue("small_blocks")


def rewrite(path, member, change):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, change(content) if name == member else content)
    return path


def ods(path, more=""):
    return open_document(path, ROWS, more)


@pytest.mark.parametrize("date_1904", [False, True])
def test_cells_of_each_type(workbook, date_1904):
    rows = [["day", "ok", "x"], [date(2024, 1, 31), True, 1e-12], [datetime(1999, 5, 6, 7, 8, 9), False, "2.5"]]
    assert table(read(workbook(rows, options={"date_1904": date_1904}))) == {
        "day": ["2024-01-31", "1999-05-06 07:08:09"],
        "ok": ["TRUE", "FALSE"],
        "x": [1e-12, 2.5],
    }


def test_choosing_the_sheet(workbook):
    path = workbook(Cover=[["Trial"], ["Version", 2]], Blank=[], Data=ROWS, Other=[["z"], [1]])
    reading = load(path)
    assert (reading.found.sheet, reading.sheets) == ("Data", ("Cover", "Blank", "Data", "Other"))
    assert "“Data”" in said(reading.data)
    assert table(read(path, "other")) == {"z": [1]}
    for sheet, cause in [("Results", "no sheet named “Results”"), ("Blank", "“Blank” is empty")]:
        with pytest.raises(Refusal, match=cause):
            read(path, sheet)


def test_formulas_saved_without_results(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "double"], [1, "=A2*2"], [2, "=A3*2"]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    data = read(tmp_path / "book.xlsx")
    assert cells(data["double"]) == [None, None]
    assert [(note.column, note.rows) for note in data.notes] == [("double", (0, 1))]


def test_formulas_saved_as_zero(workbook):
    def add_results(sheet):
        for row, result in enumerate([0, 1], 1):
            sheet.write_formula(row, 2, f"=A{row + 1}-1", None, result)
        sheet.write_formula(3, 2, "=1/0", None, "#DIV/0!")

    path = workbook([["x", "double", "less"], [1, "=A2*2"], [2, "=A3*2"], [3, 6]], add_results)
    data = read(path)
    assert table(data) == {"x": [1, 2, 3], "double": [None, None, 6], "less": [0, 1, None]}
    assert cells(load(path, ImportSettings(keep=(data.notes[0].put_back,))).data["double"]) == [0, 0, 6]


def test_cells_merged_downwards_fill_their_rows(workbook):
    path = workbook([["g", "x"], [None, 1], [None, 2], ["b", 4]], lambda sheet: sheet.merge_range("A2:A3", "a"))
    assert cells(read(path)["g"]) == ["a", "a", "b"]


def test_cells_merged_across_are_not_repeated(workbook):
    path = workbook([*ROWS, [], [], [5, 6]], lambda sheet: sheet.merge_range("A5:B6", 3))
    assert table(read(path)) == {"x": [1.5, 2.5, 4.5, 3, 5], "y": [10, 30, 20, None, 6]}


def test_a_long_table_away_from_the_corner(workbook, monkeypatch):
    monkeypatch.setattr("mvlr_engine.reading.formats.workbook.calamine.STEP_CELLS", 10)
    reading = load(workbook([[], [], [None, None, "x", "y"], *([None, None, row, -row] for row in range(100))]))
    assert table(reading.data) == {"x": list(range(100)), "y": list(range(0, -100, -1))}
    assert reading.found.cell_range == "C3:D103"


@pytest.mark.parametrize("address", ["XFD1048576", "Z1048576", "A500000"])
def test_a_stray_far_cell(workbook, address):
    data = read(workbook(ROWS, lambda sheet: sheet.write(address, "stray")))
    assert table(data) == PLAIN
    assert "left out" in said(data)


def test_a_stray_far_number_is_not_a_row_of_the_table(workbook):
    assert table(read(workbook(ROWS, lambda sheet: sheet.write("Z9000", 7)))) == PLAIN


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: xml.replace(b"><", b">\n  <"),
    ],
    ids=["no addresses", "prefixes", "indented"],
)
def test_other_programs_xml(workbook, change):
    data = read(rewrite(workbook([["x", "y"], *([row, 1] for row in range(2000))]), SHEET, change))
    assert cells(data["x"]) == list(range(2000))
    assert data.row_numbers.tolist() == list(range(2, 2002))


def test_a_small_workbook_that_unpacks_to_an_enormous_one(workbook, monkeypatch):
    monkeypatch.setattr("mvlr_engine.reading.formats.workbook.archive.FREELY_PACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="too large"):
        read(rewrite(workbook(ROWS), SHEET, lambda xml: xml + b" " * 2_000_000))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'dimension ref="A1:B4"', b'dimension ref=""'),
        (b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="A:A"/></mergeCells>'),
    ],
)
def test_a_malformed_range_outside_the_rows_does_no_harm(workbook, old, new):
    assert table(read(rewrite(workbook(ROWS), SHEET, lambda xml: xml.replace(old, new)))) == PLAIN


def test_a_sheet_that_is_cut_short(workbook):
    with pytest.raises(Refusal, match="damaged"):
        read(rewrite(workbook(ROWS), SHEET, lambda xml: xml[: xml.rindex(b"<row")]))


def test_contents_decide_the_format(workbook, opened):
    assert table(opened(workbook(ROWS).read_bytes(), "book.csv").data) == PLAIN
    assert table(opened("x\ty\n1\t2\n", "text.xls").data) == {"x": [1], "y": [2]}


def test_a_locked_workbook(opened):
    with pytest.raises(Refusal, match="password"):
        opened(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage\0".encode("utf-16-le"))


def test_ods(tmp_path):
    row = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell {}/></table:table-row>'
    repeated = 'table:number-columns-repeated="90"'
    assert table(read(ods(tmp_path / "padded.ods", row.format(repeated)))) == PLAIN
    with pytest.raises(Refusal, match="too large"):
        read(ods(tmp_path / "vast.ods", row.format(repeated + ' office:value-type="float" office:value="1"')))


@pytest.mark.parametrize("write", [xls, xlsb])
def test_binary_workbooks(tmp_path, write):
    rows = [["Trial", None], ["site", "x"], ["Süd", 1.5], [None, -2e-9], ["b", 4]]
    path = write(tmp_path / "book", rows, merged=[(0, 0, 0, 1), (2, 3, 0, 0)])
    assert table(read(path)) == {"site": ["Süd", "Süd", "b"], "x": [1.5, -2e-9, 4]}
    assert cells(read(path, keep=["merged:site"])["site"]) == ["Süd", None, "b"]


def test_cells_merged_downwards_in_ods(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}" {}/>'.format
    rows = cell(7, "") + cell(8, 'table:number-rows-spanned="2"'), cell(9, "") + "<table:covered-table-cell/>"
    more = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    assert table(read(ods(tmp_path / "a.ods", more))) == {"x": [1.5, 2.5, 4.5, 7, 9], "y": [10, 30, 20, 8, 8]}
