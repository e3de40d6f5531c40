"""Saving beside a virus scanner, a sync client or a shared drive."""

from pathlib import Path

import pytest

from mvlr_engine import Refusal
from mvlr_engine.support import files


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file that another program has open. Windows itself refuses to replace it; elsewhere we pretend."""
    (path := tmp_path / "work.mvlr").write_bytes(b"earlier")
    if not files.PAUSES_S:
        move = Path.replace

        def as_on_windows(draft, target):
            if target == path and not other_program.closed:
                raise PermissionError
            return move(draft, target)

        monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files, "PAUSES_S", (0, 0))
    with path.open("rb") as other_program:
        yield path, other_program


def save(path):
    with files.replacing(path) as stream:
        stream.write(b"later")


def test_a_file_that_is_held_for_a_moment_is_replaced_despite_another_save(held, monkeypatch):
    path, other_program = held

    def meanwhile(seconds):
        save(path.with_name("other.mvlr"))
        other_program.close()

    monkeypatch.setattr(files.time, "sleep", meanwhile)
    save(path)
    assert path.read_bytes() == b"later"


def test_a_file_that_stays_open_is_refused_and_left_whole(held):
    path, _ = held
    with pytest.raises(Refusal, match="open in another program"):
        save(path)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"earlier"]


def test_a_share_that_refuses_chmod_is_written_to(tmp_path, monkeypatch):
    def refuse(path, mode):
        raise PermissionError

    monkeypatch.setattr(Path, "chmod", refuse)
    save(tmp_path / "work.mvlr")
    assert (tmp_path / "work.mvlr").read_bytes() == b"later"
