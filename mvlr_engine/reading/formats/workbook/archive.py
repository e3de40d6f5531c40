"""Workbooks that are zip archives, and the check that keeps a small one from unpacking to an enormous one."""

from collections.abc import Iterator
from zipfile import ZipFile, ZipInfo

from mvlr_engine.reading.background import READING
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint

CHUNK_BYTES = 1 << 20
MOST_PART_BYTES = 1_000_000_000
MOST_PACKING = 150  # real sheets shrink to no less than about a fiftieth
FREELY_PACKED_BYTES = 30_000_000


def unpacked(archive: ZipFile, member: ZipInfo, most: int = MOST_PART_BYTES) -> Iterator[bytes]:
    """The member's content. Never more comes than it declares, and damage raises an error at the end."""
    if member.file_size > min(most, FREELY_PACKED_BYTES + MOST_PACKING * member.compress_size):
        raise Refusal(
            f"The workbook is too large: a part of it unpacks to {member.file_size / 1e6:,.0f} MB. "
            "If it holds a real table, save that as CSV."
        )
    with archive.open(member) as file:
        while chunk := file.read(CHUNK_BYTES):
            checkpoint(READING, file.tell() / member.file_size)
            yield chunk
