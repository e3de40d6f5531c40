"""Writing a file so that a failure, or a crash, leaves any earlier one whole."""

import errno
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mvlr_engine.support.notes import Refusal

DRAFT_SUFFIX = ".mvlr-part"
OWNER_ONLY = 0o600
PAUSES_S = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5) if sys.platform == "win32" else ()
"""Windows replaces no open file, and a virus scanner or a sync client opens each new one for a moment."""


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path`, all at once, if the block ends well."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}{DRAFT_SUFFIX}")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(f"“{path.name}” is read-only or is not a plain file. Choose another name.")
        _clear_abandoned_drafts(target.parent)
        with draft.open("x+b") as stream:
            _claim(stream)
            final_mode = (target if target.exists() else draft).stat().st_mode
            _set_mode(draft, OWNER_ONLY)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            _set_mode(draft, final_mode)
            if sys.platform == "win32":
                stream.close()  # it moves no open file; elsewhere the claim lasts until the draft has gone
            _move_patiently(draft, target)
    except (OSError, MemoryError) as error:
        raise Refusal(
            f"“{path.name}” could not be written: {cause_of(error)}. Any earlier file is unchanged."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def making_folder(folder: Path) -> Iterator[None]:
    """A folder that is made for the block goes again if that leaves it empty."""
    is_new = not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder “{folder.name}” could not be made: {cause_of(error)}.") from error
    try:
        yield
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _move_patiently(draft: Path, target: Path) -> None:
    for pause in PAUSES_S:
        with suppress(PermissionError):
            draft.replace(target)
            return
        with ExitStack() as held:
            with suppress(PermissionError):
                held.enter_context(draft.open("rb"))  # or another save would take it for abandoned
            time.sleep(pause)
    draft.replace(target)


def _claim(draft: BinaryIO) -> bool:
    """Whether nobody else is writing it. The system ends a claim when its process does, even by a kill."""
    if sys.platform == "win32":
        return True  # it deletes no open file
    import fcntl

    try:
        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _clear_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        with suppress(OSError):
            with draft.open("r+b") as stream:
                is_abandoned = _claim(stream)
            if is_abandoned:
                draft.unlink()


def _set_mode(path: Path, mode: int) -> None:
    with suppress(OSError):  # a memory stick or a shared drive may have no modes
        path.chmod(stat.S_IMODE(mode))


def cause_of(error: OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "this computer does not have enough free memory"
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return "it is open in another program, or its folder is read-only"
    if isinstance(error, FileNotFoundError):
        return "its folder does not exist"
    return "the disk is full" if error.errno == errno.ENOSPC else (error.strerror or str(error)).lower()


def protect(target: Path, open_files: Iterable[Path | None]) -> None:
    """Refuse to write over the user's own data, under any name or link."""
    for path in open_files:
        with suppress(OSError):
            if path is not None and target.samefile(path):
                raise Refusal(
                    f"“{target.name}” is a file that this work reads, and is never overwritten. Choose another name."
                )
