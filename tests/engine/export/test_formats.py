"""Every table goes through every format, and is read back by an independent reader."""

import csv
import io
import json
import re
import shutil
import subprocess

import docx
import lxml.html
import numpy as np
import openpyxl
import pytest

from mvlr_engine import Refusal, export
from mvlr_engine.export.writers.clipboard import MOST_CELLS, clipboard_forms
from mvlr_engine.export.writers.latex import latex
from mvlr_engine.export.writers.markdown import markdown
from mvlr_engine.formatting import Style
from mvlr_engine.results.catalogue import CATALOGUE
from mvlr_engine.results.table import Table, numbers, texts

TABLE_IDS = [entry.id for entry in CATALOGUE if entry.kind is Table]


def csv_rows(path, delimiter=","):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), delimiter=delimiter))


def xlsx_rows(path):
    return [list(row) for row in openpyxl.load_workbook(path).worksheets[-1].values]


def docx_grids(path):
    tables = docx.Document(path).element.xpath("//w:tbl")
    return [[[cell.p_lst[0].text for cell in row.tc_lst] for row in table.tr_lst] for table in tables]


def html_grids(path):
    page = lxml.html.parse(path)
    return [[[cell.text_content() for cell in row] for row in table.iter("tr")] for table in page.iter("table")]


def markdown_grids(path):
    lines = [line[2:-2] for line in path.read_text("utf-8").splitlines() if line.startswith("| ")]
    rows = [[re.sub(r"\\(.)|\*\*", r"\1", cell) for cell in line.split(" | ")] for line in lines]
    return [[rows[0], *rows[2:]]]


def latex_grids(path):
    text = re.sub(r"\\phantom\{.\}|\\textbf", "", path.read_text("utf-8")).replace(r"\ensuremath{-}", "−")
    text = re.sub(r"\\ensuremath|[{}]|\\(?=%)", "", text).replace("~", " ")
    bodies = re.findall(r"\\midrule\n(?:\\endhead\n)?((?:[^\n]* \\\\\n)*)\\bottomrule", text)
    return [[[], *(line.removesuffix(r" \\").split(" & ") for line in body.splitlines())] for body in bodies]


def assert_unrounded(rows, table):
    assert rows[0] == [field.label for field in table.shown_fields]
    for place, field in enumerate(table.shown_fields):
        cells = [row[place] for row in rows[1 : len(table) + 1]]
        if field.style is Style.DATE:
            assert list(map(np.datetime64, cells)) == [np.datetime64(field.text(row)) for row in range(len(table))]
        elif field.style is Style.TEXT:
            assert [str(cell or "").removeprefix("'") for cell in cells] == list(map(field.text, range(len(table))))
        else:
            np.testing.assert_array_equal([np.nan if c in ("", None) else float(c) for c in cells], field.values)


def assert_as_shown(grids, table):
    columns = [
        [" ".join(cell.split()) for cell in column if cell] for grid in grids for column in zip(*grid[1:], strict=True)
    ]
    for field in table.shown_fields:
        if field.style is not Style.TEXT and len(table):
            assert list(filter(None, map(field.text, range(len(table))))) in columns


@pytest.mark.parametrize("id", TABLE_IDS)
def test_every_table_reads_back_from_every_format(analyses, id, tmp_path):
    analysis = next(each for each in analyses if id in each.table_ids())
    table = analysis.table(id)
    paths = {suffix: tmp_path / f"table{suffix}" for suffix in export.TABLE_SUFFIXES}
    for path in paths.values():
        export.save_table(table, path, analysis=analysis)

    assert_unrounded(csv_rows(paths[".csv"]), table)
    assert_unrounded(xlsx_rows(paths[".xlsx"]), table)
    assert_unrounded(list(csv.reader(clipboard_forms(table)[1].splitlines(), delimiter="\t")), table)
    readers = {".docx": docx_grids, ".html": html_grids, ".md": markdown_grids, ".tex": latex_grids}
    for suffix, reader in readers.items():
        assert_as_shown(reader(paths[suffix]), table)
    rows = json.loads(paths[".json"].read_bytes())["tables"][id]
    for field in table.fields:
        cells = map(field.text, range(len(table))) if field.style is Style.DATE else field.values.tolist()
        assert [row[field.key] for row in rows] == [cell if cell == cell else None for cell in cells]


@pytest.fixture
def names_table(awkward_names):
    values = -np.arange(1.0, len(awkward_names) + 1)
    fields = (texts("name", "=name", awkward_names), numbers("value", "<i>", values))
    return Table(fields, awkward_names, id="names", title="=[a]:'b'/c?")


def test_awkward_names_stay_text_and_negative_numbers_stay_numbers(names_table, awkward_names, tmp_path):
    for suffix in export.TABLE_SUFFIXES:
        export.save_table(names_table, tmp_path / f"t{suffix}")
    assert csv_rows(tmp_path / "t.csv")[:4] == [
        ["'=name", "<i>"],
        ["'=1+1", "-1"],
        ["'@SUM(A1)", "-2"],
        ["<b>x</b>", "-3"],
    ]
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert {cell.data_type for cell in sheet["A"] if cell.value} == {"s"}
    assert [cell.value for cell in sheet["A"][1:8]] == list(awkward_names[:7])
    assert sheet["B2"].value == -1
    for suffix, reader in {".docx": docx_grids, ".html": html_grids, ".md": markdown_grids}.items():
        assert [row[0] for row in reader(tmp_path / f"t{suffix}")[0]] == ["=name", *awkward_names]
    assert r"50\%\_\textbackslash{}x & \ensuremath{-}5.000" in latex(names_table)
    assert r"| \<b>x\</b> | −3.000 |" in markdown(names_table)


@pytest.mark.parametrize("suffix", export.ANALYSIS_SUFFIXES)
def test_control_characters_spoil_no_format(awkward, suffix, tmp_path):
    path = tmp_path / f"all{suffix}"
    export.save_analysis(awkward, path)
    if suffix == ".json":
        assert json.loads(path.read_bytes())["tables"]["fit"][2]["response"] == awkward.model.responses[2]
    elif suffix == ".xlsx":
        assert "␁␀" in openpyxl.load_workbook(path)["Fit of each response"]["A4"].value
    else:
        text = docx.Document(path).element.xml if suffix == ".docx" else path.read_bytes().decode()
        assert "ran" in text
        assert not re.search("[\x00\x01\r]", text)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_with_every_symbol_that_the_results_use(analysis, tmp_path):
    export.save_analysis(analysis, tmp_path / "all.tex", tables=TABLE_IDS)
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, re.findall(r"^! .*", run.stdout, re.MULTILINE)


def test_a_decimal_comma_comes_with_semicolons_and_leaves_text_alone(tmp_path):
    table = Table((texts("a", "a", ["v1.5;", "-2"]), numbers("b", "b", [-0.25, 1.5e-30])))
    export.save_table(table, tmp_path / "t.csv", decimal_comma=True)
    assert (tmp_path / "t.csv").read_bytes() == b'\xef\xbb\xbfa;b\r\n"v1.5;";-0,25\r\n-2;1,5e-30\r\n'


def test_dates_and_undefined_values(tmp_path):
    fields = (
        numbers("day", "day", [19_723, np.nan], Style.DATE),
        numbers("time", "time", [19_723.5, -40_000], Style.DATE),
        numbers("n", "n", [np.inf, -0.0]),
    )
    for suffix in (".csv", ".json", ".xlsx"):
        export.save_table(Table(fields, id="t"), tmp_path / f"t{suffix}")
    expected = [["2024-01-01", "2024-01-01 12:00:00", ""], ["", "1860-06-26 00:00:00", "0"]]
    assert csv_rows(tmp_path / "t.csv")[1:] == expected
    assert json.loads((tmp_path / "t.json").read_bytes())["tables"]["t"][0] == {
        "day": "2024-01-01",
        "time": "2024-01-01 12:00:00",
        "n": None,
    }
    first, second = xlsx_rows(tmp_path / "t.xlsx")[1:]
    assert (first[0].isoformat(), second) == ("2024-01-01T00:00:00", [None, "1860-06-26 00:00:00", 0])


def test_a_table_of_many_blocks_keeps_its_order(tmp_path):
    values = np.random.default_rng(1).normal(size=70_000)
    for suffix in (".csv", ".json"):
        export.save_table(Table((numbers("v", "v", values),), id="t"), tmp_path / f"t{suffix}")
    assert [float(cell) for (cell,) in csv_rows(tmp_path / "t.csv")[1:]] == values.tolist()
    assert [row["v"] for row in json.loads((tmp_path / "t.json").read_bytes())["tables"]["t"]] == values.tolist()


def test_the_clipboard_has_a_plain_rectangle_of_the_selection(analysis):
    table = analysis.table("coefficients")
    html, text = clipboard_forms(table, [1], [1, 2], decimal_comma=True)
    estimate = float(table["estimate"][1])
    assert text == f"Coefficient\tEstimate\nx\t{repr(estimate).replace('.', ',')}\n"
    page = lxml.html.fromstring(html)
    assert [len(row) for row in page.iter("tr")] == [2, 2]
    cell = page.findall(".//td")[1]
    assert float(cell.get("x:num")) == estimate
    assert float(cell.text_content().replace(",", ".")) == pytest.approx(estimate, rel=1e-3)


def test_the_clipboard_marks_formulas_as_text(names_table):
    html, text = clipboard_forms(names_table)
    assert text.splitlines()[1:3] == ["'=1+1\t-1", "'@SUM(A1)\t-2"]
    cells = lxml.html.fromstring(html).findall(".//td")
    assert "mso-number-format" in cells[0].get("style")
    assert cells[4].text == "<b>x</b>"


def test_too_many_cells_to_copy_or_to_set_are_refused():
    table = Table((numbers("v", "v", np.zeros(MOST_CELLS + 1)),))
    with pytest.raises(Refusal, match="at most 200,000 can be copied"):
        clipboard_forms(table)
    with pytest.raises(Refusal, match="workbook"):
        markdown(table)
