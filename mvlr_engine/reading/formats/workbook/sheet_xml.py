"""What calamine does not tell about a worksheet's XML: how far its cells spread, and which formulas lack results."""

import re
from collections.abc import Iterator

import numpy as np

from mvlr_engine.reading.settings import column_position
from mvlr_engine.support.arrays import Indices

SCAN_BYTES = 1 << 20
FREELY_SPREAD_CELLS = 1_000_000
ASSUMED_COLUMNS = 16  # at the least, since cells need not give their addresses

ROW_END = re.compile(rb"</(?:\w+:)?row>")
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v\b[^>/]*>([^<]*))?"
)
_NO_RESULT = re.compile(rb"(?:f>|/>)\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></|</(?:\w+:)?c>)")
_ADDRESS = re.compile(rb"""\br=["']([A-Z]+)([0-9]+)""")


def _stretches(xml: bytes) -> Iterator[bytes]:
    """Whole rows, a few at a time: one long search would freeze every other thread."""
    start = 0
    while start < len(xml):
        row_end = ROW_END.search(xml, start + SCAN_BYTES)
        stop = row_end.end() if row_end else len(xml)
        yield xml[start:stop]
        start = stop


def is_compact(xml: bytes) -> bool:
    """Whether the rectangle from column A around the cells, which calamine fills, is small or largely used."""
    cells, width, row_bounds = 0, ASSUMED_COLUMNS, []
    for columns, rows in map(_addresses, _stretches(xml)):
        if len(rows):
            cells, width = cells + len(rows), max(width, int(columns.max()))
            row_bounds += [int(rows.min()), int(rows.max())]
    return not cells or width * (max(row_bounds) - min(row_bounds) + 1) <= max(FREELY_SPREAD_CELLS, 4 * cells)


def _addresses(xml: bytes) -> tuple[Indices, Indices]:
    """The column and row numbers in each r="B7". A row's own r="7" has column 0."""
    octets = np.frombuffer(xml + bytes(16), np.uint8)
    signs = np.flatnonzero(octets == ord("="))
    at = signs[(octets[signs - 1] == ord("r")) & (octets[signs - 2] <= ord(" "))] + 2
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
    return numbers[0], numbers[1]


def formulas_in(xml: bytes, zero_may_be_pending: bool) -> Iterator[tuple[int, int, str]]:
    """The column, row and result of each formula, wherever some may lack one. A result is "", "0" or "other"."""
    for rows in _stretches(xml):
        octets = np.frombuffer(rows, np.uint8)
        before_f = octets[np.flatnonzero(octets == ord("f")) - 1]
        if np.isin(before_f, list(b"<:")).any() and (zero_may_be_pending or _NO_RESULT.search(rows)):
            for attributes, result in _FORMULA.findall(rows):
                if address := _ADDRESS.search(attributes):
                    is_pending = result == b"0" and zero_may_be_pending if result else b't="str"' not in attributes
                    yield (
                        column_position(address[1].decode()),
                        int(address[2]),
                        result.decode() if is_pending else "other",
                    )


def uncalculated(rows: dict[tuple[int, str], list[int]]) -> dict[int, list[int]]:
    """From the rows by column and result. A zero is a true result if another formula in its column has one."""
    zeros = {at: found for (at, result), found in rows.items() if result == "0" and (at, "other") not in rows}
    return {at: rows.get((at, ""), []) + zeros.get(at, []) for at, _ in rows}
