"""Files that an export names for itself: the tables of a folder, and the data beside an R script.

The file that leads them lists their checksums. That is how the next export tells them from files of the user's.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from mvlr_engine.support.files import protect, replacing
from mvlr_engine.support.notes import Refusal

Writer = Callable[[BinaryIO], object]
_CHECKSUM = r"SHA-256 [0-9a-f]{64}"


@contextmanager
def replacing_companions(
    leader: Path, writers: Mapping[Path, Writer], inputs: Collection[Path | None], outdated: Collection[Path] = ()
) -> Iterator[dict[Path, str]]:
    """Gives each new file's checksum, for the leader to list. No file changes unless the block ends well."""
    ours = re.findall(_CHECKSUM, _text_of(leader))
    for path in (*writers, *outdated):
        protect(path, inputs)
    for path in outdated:
        _refuse_unless_among(ours, path)
    with ExitStack() as drafts:
        checksums = {}
        for path, write in writers.items():
            write(draft := drafts.enter_context(replacing(path)))
            checksums[path] = _checksum(draft)
            _refuse_unless_among([*ours, checksums[path]], path)  # nothing is lost by writing the same bytes again
        yield checksums
    for path in outdated:
        path.unlink(missing_ok=True)


def tables_listed_in(about: Path) -> list[Path]:
    """A folder's leader has a name that the user did not choose either, so its record must show it to be ours."""
    text = _text_of(about)
    if about.exists() and not re.search("^Program[,;]MvLR ", text, re.MULTILINE):
        raise _in_the_way(about)
    return [about.with_name(name) for name in re.findall(rf"^(\w+\.csv)[,;]{_CHECKSUM}", text, re.MULTILINE)]


def _text_of(leader: Path) -> str:
    return leader.read_text("utf-8", "replace") if leader.is_file() else ""


def _checksum(stream: BinaryIO) -> str:
    stream.seek(0)
    digest = hashlib.sha256()
    while block := stream.read(1 << 20):
        digest.update(block)
    return f"SHA-256 {digest.hexdigest()}"


def _refuse_unless_among(checksums: Collection[str], path: Path) -> None:
    if path.is_file():
        with path.open("rb") as stream:
            if _checksum(stream) not in checksums:
                raise _in_the_way(path)


def _in_the_way(path: Path) -> Refusal:
    return Refusal(
        f"“{path.name}” is in the way: this export did not write it, or it has been changed since. "
        "Move it, or choose another name for the export."
    )
