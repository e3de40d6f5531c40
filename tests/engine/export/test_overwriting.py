"""An export replaces only what the user named or an export wrote, and leaves no part of itself behind."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from mvlr_engine import Analysis, Model, Refusal, analyze, export, read
from mvlr_engine.support.files import replacing
from mvlr_gui.batch import main
from mvlr_gui.export import save_report
from tests.samples import synthetic

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def other(data):
    return analyze(data, Model(["sales"], ["x"]))


@pytest.mark.parametrize(
    "output",
    [
        "--tables fit --out first.csv",
        "--fitted --out first.csv",
        "--describe --out first.csv",
        "--tables fit --out next.csv",
        "--out work.mvlr",
        "--model model.json --out model.json",
        "--predict rows.csv --out rows.csv",
    ],
)
def test_a_project_on_new_data_overwrites_none_of_its_inputs(output, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("first.csv", "next.csv", "rows.csv"):
        synthetic().to_csv(name, index=False)
    Path("model.json").write_text("{}")
    assert main(["first.csv", "-y", "y1", "-x", "a", "--out", "work.mvlr"]) == 0
    before = contents(tmp_path)
    assert main(["work.mvlr", "--data", "next.csv", *output.split()]) == 2
    assert "never overwritten" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_a_program_need_not_name_its_data_to_have_them_protected(tmp_path):
    synthetic().to_csv(path := tmp_path / "plant.csv", index=False)
    with pytest.raises(Refusal, match="never overwritten"):
        export.save_data(analyze(read(path), Model(["y1"], ["a"])), path)


@pytest.mark.parametrize("name", ["about.csv", "fit.csv"])
def test_a_folder_keeps_a_file_of_the_users(other, name, tmp_path):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(Refusal, match=f"“{name}” is in the way"):
        export.save_folder(other, tmp_path, tables=["cases", "fit"])
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("decimal_comma", [False, True])
def test_a_folder_holds_one_analysis(analysis, other, decimal_comma, tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    export.save_folder(analysis, used, tables=["fit", "scenarios"], decimal_comma=decimal_comma)
    (used / "notes.csv").write_bytes(b"mine")
    for folder in (used, used, fresh):
        export.save_folder(other, folder, tables=["fit", "cases"])
    assert contents(used) == contents(fresh) | {"notes.csv": b"mine"}


@pytest.mark.parametrize("tables", [["fit"], ["cases"]])
def test_a_table_that_the_user_has_changed_is_neither_replaced_nor_cleared(other, tables, tmp_path):
    export.save_folder(other, tmp_path, tables=["fit", "coefficients"])
    with (tmp_path / "fit.csv").open("ab") as table:
        table.write(b"my own sums")
    before = contents(tmp_path)
    with pytest.raises(Refusal, match="in the way"):
        export.save_folder(other, tmp_path, tables=tables)
    assert contents(tmp_path) == before


def test_a_script_replaces_its_own_data_and_no_other(analysis, other, tmp_path):
    script, rows = tmp_path / "a.R", tmp_path / "a-data-for-R.csv"
    for each in (analysis, other, other):
        export.save_analysis(each, script)
    assert rows.read_text().startswith("sheet_row,sales,x\n")
    script.unlink()
    export.save_analysis(other, script)
    rows.write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(Refusal, match="in the way"):
        export.save_analysis(other, script)
    assert contents(tmp_path) == before


def test_a_write_that_is_killed_leaves_a_private_part_which_the_next_clears(tmp_path):
    code = (
        "import pathlib, sys; from mvlr_engine.support.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as stream: stream.write(b'half'); print(flush=True); input()"
    )
    arguments = [sys.executable, "-c", code, str(tmp_path / "killed")]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        (part,) = tmp_path.iterdir()
        with replacing(tmp_path / "meanwhile"):
            pass
        writer.kill()
    assert part.exists()
    assert os.name == "nt" or stat.S_IMODE(part.stat().st_mode) == 0o600
    with replacing(tmp_path / "later"):
        pass
    assert set(contents(tmp_path)) == {"meanwhile", "later"}


@posix_only
def test_a_finished_file_has_the_usual_mode_or_that_of_the_one_it_replaces(tmp_path):
    for name in ("usual", "shared"):
        (tmp_path / name).touch()
    (tmp_path / "shared").chmod(0o660)
    for name in ("new", "shared"):
        with replacing(tmp_path / name):
            pass
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert stat.S_IMODE((tmp_path / "shared").stat().st_mode) == 0o660


@pytest.mark.parametrize(
    ("name", "save"),
    [
        *((f"a{suffix}", export.save_analysis) for suffix in export.ANALYSIS_SUFFIXES),
        ("folder", export.save_folder),
        ("a.xlsx", export.save_data),
        ("a.docx", lambda analysis, path: save_report(analysis, path, tables=["fit"])),
    ],
)
def test_running_out_of_memory_is_a_refusal(other, name, save, tmp_path, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    for step in ("record", "r_script"):
        monkeypatch.setattr(Analysis, step, exhaust)
    with pytest.raises(Refusal, match="not have enough free memory"):
        save(other, tmp_path / name)
    assert not list(tmp_path.iterdir())
