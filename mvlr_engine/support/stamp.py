"""Telling, without reading it, that a file has been written again."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    written_ns: int
    size: int

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.written_ns / 1e9)


def stamp_of(path: Path | None) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size) if status else None


def moment_text(moment: datetime) -> str:
    """'3 May 2025 at 14:07:31'."""
    return f"{moment.day} {moment:%B %Y at %H:%M:%S}"
