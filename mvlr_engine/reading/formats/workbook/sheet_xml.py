"""What we need from a worksheet's XML that calamine does not tell: its rows' bounds, formulas and merged cells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from mvlr_engine.reading.limits import damaged, too_spread_out
from mvlr_engine.reading.settings import column_position

MOST_RUN_CELLS = 1_000_000
MOST_ROW_BYTES = 1 << 25

_ROOT = re.compile(rb"<((?:\w+:)?)worksheet\b[^>]*>")
_ROWS_BEGIN = re.compile(rb"<(?:\w+:)?sheetData\b[^>]*>")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v\b[^>/]*>([^<]*))?"
)
_NO_RESULT = re.compile(rb"(?:f>|/>)\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></|</(?:\w+:)?c>)")
_ADDRESS = re.compile(rb"""\br=["']([A-Z]+)([0-9]+)""")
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
    cells, rectangle = _extent(rows)
    if rectangle <= max(MOST_RUN_CELLS, 4 * cells):
        yield rows
        return
    ends = [match.end() for match in _ROW_END.finditer(rows)][:-1]
    if not ends:
        raise too_spread_out()
    middle = ends[len(ends) // 2]
    yield from compact_runs(rows[:middle])
    yield from compact_runs(rows[middle:])


def _extent(rows: bytes) -> tuple[int, int]:
    """How many addresses the rows have, and the size of the rectangle from column A around them."""
    octets = np.frombuffer(rows + bytes(16), np.uint8)
    signs = np.flatnonzero(octets == ord("="))
    at = signs[(octets[signs - 1] == ord("r")) & (octets[signs - 2] <= ord(" "))] + 2
    if not len(at):
        return 0, 0
    numbers = []
    for first, base, least in ((ord("A"), 26, 1), (ord("0"), 10, 0)):
        number = np.zeros(len(at), np.int64)
        for _ in range(10):
            digit = octets.take(at, mode="clip") - np.uint8(first)
            more = digit < base
            if not more.any():
                break
            number = np.where(more, number * base + digit + least, number)
            at += more
        numbers.append(number)
    columns, row_numbers = numbers
    return len(at), max(int(columns.max()), 64) * int(row_numbers.max() - row_numbers.min() + 1)


@dataclass
class Formulas:
    """Row numbers of formulas, by column position."""

    empty: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    zero: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    calculated: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, rows: bytes, zero_may_be_pending: bool) -> "Formulas":
        formulas = cls()
        octets = np.frombuffer(rows, np.uint8)
        before_f = octets[np.flatnonzero(octets == ord("f")) - 1]
        if not np.isin(before_f, list(b"<:")).any() or not (zero_may_be_pending or _NO_RESULT.search(rows)):
            return formulas
        for cell in _FORMULA.finditer(rows):
            attributes, result = cell.groups()
            if address := _ADDRESS.search(attributes):
                column, row = column_position(address[1].decode()), int(address[2])
                if not result and b't="str"' not in attributes:
                    formulas.empty[column].append(row)
                elif result == b"0" and zero_may_be_pending:
                    formulas.zero[column].append(row)
                else:
                    formulas.calculated.add(column)
        return formulas

    def extend(self, later: "Formulas") -> None:
        for mine, theirs in ((self.empty, later.empty), (self.zero, later.zero)):
            for column, rows in theirs.items():
                mine[column] += rows
        self.calculated |= later.calculated

    def uncalculated(self) -> dict[int, list[int]]:
        """A zero is a true result if another formula in its column has one."""
        pending = self.zero.keys() - self.calculated
        return {at: self.empty[at] + self.zero[at] * (at in pending) for at in self.empty.keys() | pending}


def merged_cells(ending: bytes) -> dict[int, list[tuple[int, int]]]:
    merged = defaultdict(list)
    for match in _MERGED.finditer(ending):
        merged[column_position(match[1].decode())].append((int(match[2]), int(match[3])))
    return merged
