"""An export that fails, or is cancelled, leaves every earlier file whole."""

import errno
import os
from pathlib import Path

import pytest

from mvlr_engine import Cancelled, Refusal, export, reporting_to

NAMES = [f"out{suffix}" for suffix in export.ANALYSIS_SUFFIXES]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("owner", "step", "code", "words"),
    [
        (os, "fsync", errno.ENOSPC, "the disk is full"),
        (Path, "replace", errno.EACCES, "open in another program"),
        (Path, "open", errno.EROFS, "read-only"),
    ],
)
@pytest.mark.parametrize("name", ["out.xlsx", "out.R"])
def test_a_failed_write_names_its_cause(analysis, name, owner, step, code, words, monkeypatch, tmp_path):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    (tmp_path / name).write_bytes(b"earlier")
    with monkeypatch.context() as patch, pytest.raises(Refusal, match=words):
        patch.setattr(owner, step, fail)
        export.save_analysis(analysis, tmp_path / name, tables=["fit"])
    assert contents(tmp_path) == {name: b"earlier"}


@pytest.mark.parametrize("name", [*NAMES, "fit.csv"])
def test_cancelling_midway_changes_nothing(analysis, name, tmp_path):
    def cancel(stage, _):
        if stage.startswith("Writing"):
            raise Cancelled

    (tmp_path / name).write_bytes(b"earlier")
    with reporting_to(cancel), pytest.raises(Cancelled):
        if name == "fit.csv":
            export.save_folder(analysis, tmp_path)
        else:
            export.save_analysis(analysis, tmp_path / name, tables=["fit"])
    assert contents(tmp_path) == {name: b"earlier"}


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.xlsx", lambda analysis, path, **how: export.save_analysis(analysis, path, **how)),
        ("a.csv", lambda analysis, path, **how: export.save_data(analysis, path, **how)),
        ("a.csv", lambda analysis, path, **how: export.save_table(analysis.table("fit"), path, **how)),
        ("fit.csv", lambda analysis, path, **how: export.save_folder(analysis, path.parent, **how)),
        ("a-data-for-R.csv", lambda analysis, path, **how: export.save_analysis(analysis, path.parent / "a.R", **how)),
    ],
)
def test_the_open_data_file_is_never_overwritten(analysis, name, save, tmp_path):
    (tmp_path / name).write_bytes(b"data")
    with pytest.raises(Refusal, match="never overwritten"):
        save(analysis, tmp_path / name, protected=iter([None, tmp_path / name]))
    assert contents(tmp_path) == {name: b"data"}


def test_an_unknown_suffix_lists_the_known_ones(analysis, tmp_path):
    with pytest.raises(Refusal, match=r"\.xlsx, \.docx"):
        export.save_analysis(analysis, tmp_path / "out.odt")
