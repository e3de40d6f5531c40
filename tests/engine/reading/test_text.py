import subprocess
import sys

import pytest

from mvlr_engine.reading import ImportSettings, load, load_text
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import Cancelled, reporting_to
from tests.engine.reading.cells import cells, said, table

XY = {"x": [1.5, 3.5], "y": [2, 4]}
TOWNS = {"town": ["New York", "Rome", "La Paz"], "x": [1.5, 22, 3], "y": [10, 2, 30]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\r1,5;2\r3,5;4", XY),
        ("sep=;\nx;y\n1,5;2\n3,5;4\n", XY),
        ("x y\n1,5 2\n3,5 4\n", XY),
        ('"x", "y",\n"1.5" , 2,\n3.5, 4,\n', XY),
        ("| x | y |\n|---|--:|\n| 1.5 | 2 |\n| 3.5 | 4 |\n", XY),
        ("A title, with, many, commas\nx\ty\n1.5\t2\n3.5\t4\n", XY),
        ("x\n1,5\n3,5\n", {"x": [1.5, 3.5]}),
        ("x\n1 234\n2 345\n", {"x": [1234, 2345]}),
        ("x,tags\n1,a;b\n2,c;d\n", {"x": [1, 2], "tags": ["a;b", "c;d"]}),
        ("who;x\nSmith, J;1,5\nLee, A;3,5\n", {"who": ["Smith, J", "Lee, A"], "x": [1.5, 3.5]}),
        ("town       x   y\nNew York 1.5  10\nRome      22   2\nLa Paz     3  30\n", TOWNS),
        ("town x y\nNew York 1.5 10\nRome 22 2\nLa Paz 3 30\n", TOWNS),
        ("body mass  y\n1.5  2\n3.5  4\n", {"body mass": [1.5, 3.5], "y": [2, 4]}),
        ("a    b    c\n1    2    3\n4         6\n7    8    1\n", {"a": [1, 4, 7], "b": [2, None, 8], "c": [3, 6, 1]}),
        ('"x" "y"\n"p q" 1.5 2\n"r" 3.5 4\n', {"Row name": ["p q", "r"], **XY}),
    ],
)
def test_dialects(text, expected):
    assert table(load_text(text).data) == expected


def test_a_short_row_is_left_out_if_only_spaces_separate_its_values():
    data = load_text("x y z\n1 2 3\n4 6\n7 8 0\n2 2 5\n").data
    assert cells(data["x"]) == [1, 7, 2]
    assert [number for number, _ in data.notes[0].set_aside] == [3]


def test_summary_and_found_settings(opened):
    content = "Title\n\nCoût;jour\n1,5;13/01/2024\n2,5;14/01/2024\n".encode("cp1252")
    reading = opened(content)
    assert reading.summary == "CSV · semicolons · decimal comma · Windows-1252 · header in row 3"
    assert reading.found == ImportSettings(None, 3, "A3:B5", ";", ",", "DMY", "cp1252")
    assert table(opened(content, **reading.found.to_json()).data) == table(reading.data)


def test_another_code_page_is_noted_and_can_be_chosen(opened):
    content = "рост,вес\n1,2\n3,5\n".encode("cp1251")
    assert "encoding" in said(opened(content).data)
    assert opened(content, encoding="cp1251").data.names == ["рост", "вес"]
    with pytest.raises(Refusal, match="encoding"):
        opened(content, encoding="utf-8")


@pytest.fixture(params=[10, 700])
def place(request, small_blocks):
    """A row among the first, which are split one way, and a row of the rest, which are split another."""
    return request.param


def long_table(**changed):
    rows = [changed.get(f"r{row}", f"{row},n{row % 3},{row}.5") for row in range(1000)]
    return "\n".join(["id,name,x", *rows, ""])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_accent(opened, place, encoding):
    data = opened(long_table(**{f"r{place}": f"{place},Orléans,1"}).encode(encoding)).data
    assert data["name"].text(place) == "Orléans"


@pytest.mark.parametrize("closing", ['n1"', '"', "n1"])
@pytest.mark.parametrize("apart", [1, 4])
def test_stray_quotes_do_not_merge_rows(opened, place, closing, apart):
    changed = {f"r{place}": f'{place},"n1,1', f"r{place + apart}": f"{place + apart},{closing},2"}
    data = opened(long_table(**changed)).data
    assert cells(data["id"]) == list(range(1000))
    assert "stray quote" in said(data)
    assert str(place + 2) in said(data)


def test_a_line_break_in_quotes_is_part_of_its_cell(opened, place):
    data = opened(long_table(**{f"r{place}": f'{place},"two\nlines, ""q""",1'})).data
    assert data["name"].text(place) == 'two lines, "q"'
    assert data.row_numbers.tolist() == list(range(2, 1002))


def test_uneven_rows(opened, place):
    data = opened(long_table(**{f"r{place}": "1,Austin,TX,2", f"r{place + 2}": f"{place + 2},n1"})).data
    assert cells(data["id"]) == [row for row in range(1000) if row != place]
    assert data.names == ["id", "name", "x"]
    long, short = data.notes
    assert [number for number, _ in long.set_aside] == [place + 2]
    assert short.rows == (place + 1,)


@pytest.mark.parametrize(
    ("text", "value"), [("7,5", None), ("inf", None), ("1,234.5", 1234.5), ("(2)", -2), ("NA", None)]
)
def test_odd_cells_are_typed_alike_wherever_they_are(opened, place, text, value):
    data = opened(long_table(**{f"r{place}": f'{place},n1,"{text}"'})).data
    assert cells(data["x"]) == [value if row == place else row + 0.5 for row in range(1000)]


def test_codes_that_begin_as_numbers_keep_their_text(opened, small_blocks):
    codes = [f"{row:04}" if row < 500 or row % 2 else f"A{row}" for row in range(1000)]
    assert cells(opened("code,x\n" + "".join(f"{code},1\n" for code in codes)).data["code"]) == codes


def test_a_decimal_mark_that_first_appears_late(opened, small_blocks):
    data = opened("a;b\n" + "1;2\n" * 900 + "12.500;2,5\n").data
    assert (data["a"].values[-1], data["b"].values[-1]) == (12500, 2.5)


def test_a_total_under_a_long_table(opened, small_blocks):
    assert len(opened(long_table() + ",Total,500000\n").data) == 1000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,5,2,5\n3,5,4,5\n", "decimal commas"),
        ("<html><table></table></html>", "web page"),
        (bytes(range(256)), "not a spreadsheet"),
        (b"\x1f\x8b\x08\x00", "archive"),
        (",".join("1" * 17_000) + "\n", "too large"),
    ],
    ids=range(5),
)
def test_refusals(opened, content, cause):
    with pytest.raises(Refusal, match=cause):
        opened(content)


def test_too_many_rows(opened, monkeypatch):
    monkeypatch.setattr("mvlr_engine.reading.limits.MOST_ROWS", 500)
    with pytest.raises(Refusal, match="the limit is 500"):
        opened(long_table())


def test_a_missing_file(tmp_path):
    with pytest.raises(Refusal, match="does not exist"):
        load(tmp_path / "gone.csv")


def test_cancelling(opened, small_blocks):
    def cancel_halfway(stage, fraction):
        if fraction > 0.5:
            raise Cancelled

    with reporting_to(cancel_halfway), pytest.raises(Cancelled):
        opened(long_table())


def test_csv_and_xlsx_do_not_import_pandas(tmp_path, workbook):
    path = tmp_path / "long.csv"
    path.write_text("a,b\n" + "1.5,x\n" * 20_000 + "oops,y\nNA,z\n")
    script = "import sys; from mvlr_engine.reading import read; *_, = map(read, sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, path, workbook([["a"], [1]])]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "pyarrow" in modules
    assert "pandas" not in modules
