"""The Calculator and the manager's report, by mouse and on the command line."""

import json

import docx
import openpyxl
import pytest

from mvlr_gui import batch
from tests.engine.export.test_manager_report import SURFACE, WANTED, runs


def assert_is_a_calculator(path):
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Calculator", "Calculation", "About"]
    assert any(cell.data_type == "f" for row in book["Calculator"] for cell in row)


def paragraphs_of(path):
    document = docx.Document(path)
    assert len(document.inline_shapes) == 1
    return [each.text for each in document.paragraphs]


def test_both_are_in_the_export_menu(fitted, tmp_path):
    with fitted.naming(tmp_path / "c.xlsx") as path:
        fitted.menu("Export", "Calculator")
    assert_is_a_calculator(path)
    with fitted.naming(tmp_path / "m.docx") as path:
        fitted.menu("Export", "Two pages for a manager")
    assert "How far the model can be trusted" in paragraphs_of(path)


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs().to_csv("runs.csv", index=False)
    runs(seed=2, shift=-4).to_csv("later.csv", index=False)
    (tmp_path / "model.json").write_text(json.dumps({"responses": ["gain", "waste"], "terms": SURFACE, **WANTED}))
    return lambda more: batch.main(["runs.csv", "--model", "model.json", *more.split()])


def test_the_batch_command_writes_both(command, tmp_path):
    assert command("--calculator --out c.xlsx") == command("--manager --out m.docx") == 0
    assert_is_a_calculator(tmp_path / "c.xlsx")
    assert "Recommendation: use these settings" in paragraphs_of(tmp_path / "m.docx")
    assert command("--manager --validate later.csv --out m.md") == 0
    assert "failed its check on new data" in (tmp_path / "m.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("--manager", "--out"),
        ("--manager --out m.xlsx", ".docx"),
        ("--calculator --out c.pdf", ".xlsx"),
        ("--manager --all-analyses --out m.md", "one analysis"),
    ],
)
def test_the_batch_command_says_what_each_needs(command, more, words, capsys):
    assert command(more) == batch.REFUSED
    assert words in capsys.readouterr().err
