"""Cutting a worksheet's XML into runs of rows, since calamine must not be given a large sheet whole."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mvlr_engine.reading.cells import Merges
from mvlr_engine.reading.formats.workbook.sheet_xml import ROW_END, is_compact
from mvlr_engine.reading.limits import damaged, too_spread_out
from mvlr_engine.reading.settings import column_position

MOST_ROW_BYTES = 1 << 25

_ROOT = re.compile(rb"<((?:\w+:)?)worksheet\b[^>]*>")
_ROWS_BEGIN = re.compile(rb"<(?:\w+:)?sheetData\b[^>]*>")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})([0-9]{1,7}):\1([0-9]{1,7})""")


def row_runs(chunks: Iterable[bytes], size: int, ending: list[bytes]) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Runs of whole rows, each between the tags that make it a worksheet. What follows the rows goes in `ending`."""
    chunks = iter(chunks)
    held = b""
    while not (begin := _ROWS_BEGIN.search(held)):
        chunk = next(chunks, None)
        if chunk is None or len(held) > MOST_ROW_BYTES:
            raise damaged("workbook")
        held += chunk
    root = _ROOT.search(held)
    if not root or begin[0].endswith(b"/>"):
        return
    opening, rows_end = root[0] + begin[0], b"</%ssheetData>" % root[1]
    closing, row_end = rows_end + b"</%sworksheet>" % root[1], b"</%srow>" % root[1]
    parts = [held[begin.end() :]]
    for chunk in chunks:
        parts.append(chunk)
        if sum(map(len, parts)) >= size:
            held = b"".join(parts)
            if end := held.rfind(row_end) + 1:
                end += len(row_end) - 1
                yield opening, held[:end], closing
            parts = [held[end:]]
            if rows_end in parts[0]:
                break
            if len(parts[0]) > size + MOST_ROW_BYTES:
                raise too_spread_out()
    rows, found, rest = b"".join(parts).partition(rows_end)
    if not found:
        raise damaged("workbook")
    yield opening, rows, closing
    # The end is read in any case, since only then is the sheet checked for damage.
    ending.append(rest)
    ending += [chunk for count, chunk in enumerate(chunks) if count < 32]


def compact_runs(rows: bytes) -> Iterator[bytes]:
    """Halve a run of rows until the rectangle around the cells of each part is small."""
    if is_compact(rows):
        yield rows
        return
    ends = [match.end() for match in ROW_END.finditer(rows)][:-1]
    if not ends:
        raise too_spread_out()
    middle = ends[len(ends) // 2]
    yield from compact_runs(rows[:middle])
    yield from compact_runs(rows[middle:])


def merged_after_rows(ending: bytes) -> Merges:
    """The cells that are merged downwards. They are listed after the last row, so no run shows them to calamine."""
    merged = defaultdict(list)
    for match in _MERGED.finditer(ending):
        merged[column_position(match[1].decode())].append((int(match[2]), int(match[3])))
    return merged
