"""Writing a file so that a failure, or a crash, leaves any earlier one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mvlr_engine.support.notes import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path`, all at once, if the block ends well."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.mvlr-part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(f"“{path.name}” is read-only or is not a plain file. Choose another name.")
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise Refusal(
            f"“{path.name}” could not be written: {cause_of(error)}. Any earlier file is unchanged."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def cause_of(error: OSError) -> str:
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
                    f"“{target.name}” is the file that is open, and is never overwritten. Choose another name."
                )
