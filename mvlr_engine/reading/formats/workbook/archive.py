"""Workbooks that are zip archives, and the checks that keep a small one from unpacking to an enormous one."""

import re
import struct
from collections.abc import Iterator
from zipfile import ZipFile, ZipInfo

from mvlr_engine.reading.background import READING
from mvlr_engine.reading.limits import too_spread_out
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint

CHUNK_BYTES = 1 << 20
MOST_PART_BYTES = 1_000_000_000
MOST_SPANNED_CELLS = 35_000_000
MOST_PACKING = 150  # real sheets shrink to no less than about a fiftieth
FREELY_PACKED_BYTES = 30_000_000

_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>")
_ODS_REPEAT = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,18})')
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)


def check_unpacked_size(member: ZipInfo, most: int) -> None:
    if member.file_size > min(most, FREELY_PACKED_BYTES + MOST_PACKING * member.compress_size):
        raise Refusal(
            f"The workbook is too large: a part of it unpacks to {member.file_size / 1e6:,.0f} MB. "
            "If it holds a real table, save that as CSV."
        )


def unpacked(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    """The member's content. Never more comes than it declares, and damage raises an error at the end."""
    with archive.open(member) as file:
        while chunk := file.read(CHUNK_BYTES):
            checkpoint(READING, file.tell() / member.file_size)
            yield chunk


def check_ods_or_xlsb(archive: ZipFile) -> None:
    """Refuse one that is too large for calamine, which lays out its sheets as far as their last cells."""
    members = [member for member in archive.infolist() if member.filename.endswith((".xml", ".bin", ".rels"))]
    for member in members:
        check_unpacked_size(member, MOST_PART_BYTES)
    for member in members:
        chunks = unpacked(archive, member)
        cells = 0
        if member.filename == "content.xml":
            cells = _ods_cells(chunks)
        elif "worksheets/" in member.filename and (found := _XLSB_DIMENSIONS.search(next(chunks, b"")[:1000])):
            top, bottom, left, right = struct.unpack("<4I", found[1])
            cells = (bottom - top + 1) * (right - left + 1)
        if cells > MOST_SPANNED_CELLS:
            raise too_spread_out()
        for _ in chunks:
            pass


def _ods_cells(chunks: Iterator[bytes]) -> int:
    """The cells in the rectangles around all the sheets' values. One tag can stand for a million rows."""
    total = rows = columns = height = width = 0
    held = b""
    for chunk in chunks:
        held += chunk
        end = held.rfind(b">") + 1
        for match in _ODS_TAG.finditer(held, 0, end):
            tag, attributes = match.groups()
            repeat = _ODS_REPEAT.search(attributes) if b"repeated" in attributes else None
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                total, rows, height, width = total + height * width, 0, 0, 0
            elif tag == b"table-row":
                rows, columns = rows + count, 0
            else:
                columns += count
                if b"value" in attributes:
                    height, width = rows, max(width, columns)
        held = held[end:]
    return total + height * width
