"""Text whose values are separated by spaces, as programs print tables and as textbooks set them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np

from mvlr_engine.reading.background import paced
from mvlr_engine.reading.formats.text.splitting import Record, usual_length
from mvlr_engine.reading.layout.shapes import Shape, shape_of

_WORD = re.compile(r'"((?:[^"]|"")*)"(?=[ \t]|$)|([^ \t]+)')
_RULE = re.compile(r"[-=_+|: ─━═]*[-=_─━═]{3}[-=_+|: ─━═]*")


def is_rule(line: str) -> bool:
    """Whether the line is only drawn across the table."""
    return _RULE.fullmatch(line) is not None


def words(line: str) -> list[str]:
    if '"' not in line and line.isascii():
        return line.split()
    return [bare or inside.replace('""', '"') for inside, bare in _WORD.findall(line)]


def _phrases(line: str) -> list[str]:
    return re.split(r"[ \t]{2,}|\t", line.strip()) if line.strip() else []


class SpaceSplitter:
    """Splits at every space if that gives even rows; or else at wide gaps, or at the columns' positions."""

    delimiter = " "

    def __init__(self, sample: Sequence[str]) -> None:
        lines = [line for line in sample if line.strip() and not is_rule(line)]
        self.width = usual_length([Record(words(line)) for line in lines])
        self._cut: Callable[[str], list[str]] = words
        table = _table_lines(lines)
        counts = [len(words(line)) for line in table]
        if len(set(counts[1:])) <= 1 and counts[:1] in ([], [self.width], [self.width - 1]):
            return
        padded = any("  " in line.rstrip() for line in table)
        for cut in (_phrases, _by_position(table), _labels_joined) if padded else (_labels_joined,):
            rows = [cut(line) for line in table]
            even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
            if even and not any(_holds_two_numbers(cell) for row in rows[1:] for cell in row):
                self._cut, self.width = cut, len(rows[0])
                return

    @property
    def splits_words(self) -> bool:
        return self._cut is words

    def split(self, lines: Sequence[str]) -> list[Record]:
        return [Record([] if is_rule(line) else self._cut(line)) for line in paced(lines)]


def _table_lines(lines: list[str]) -> list[str]:
    """From the line above the first row of numbers to the last such row."""
    counts = [sum(shape_of(word) is Shape.NUMBER for word in words(line)) for line in lines]
    usual = np.median([count for count in counts if count] or [1])
    numeric = [at for at, count in enumerate(counts) if 2 * count > usual]
    return lines[max(numeric[0] - 1, 0) : numeric[-1] + 1] if numeric else lines


def _holds_two_numbers(cell: str) -> bool:
    return sum(shape_of(word) in (Shape.NUMBER, Shape.MARKER) for word in cell.split()) > 1


def _labels_joined(line: str) -> list[str]:
    """For rows such as "New York 12 3.5": the words before the first number are one label."""
    cells = words(line)
    first = next((at for at, cell in enumerate(cells) if shape_of(cell) is not Shape.TEXT), 0)
    return [" ".join(cells[:first]), *cells[first:]] if first else cells


def _by_position(lines: list[str]) -> Callable[[str], list[str]]:
    inked = np.zeros(max(map(len, lines)) + 1, bool)
    for line in lines:
        inked[: len(line)] |= np.array([letter != " " for letter in line])
    edges = np.flatnonzero(np.diff(inked, prepend=False)).reshape(-1, 2).tolist()
    # A run of ink with no name above it is the rest of the column before.
    starts = [start for start, stop in edges[1:] if lines[0][start:stop].strip()]
    ends = [max(stop for _, stop in edges if stop < start) for start in starts]

    def cut(line: str) -> list[str]:
        # Whole words are dealt out, so that a value wider than any in the sample is not cut in two.
        cells: list[list[str]] = [[] for _ in range(len(starts) + 1)]
        for word in re.finditer(r"\S+", line):
            column = bisect_right(starts, word.start())
            cells[column + (column < len(ends) and word.start() > ends[column] and word.end() > starts[column])].append(
                word[0]
            )
        return [" ".join(cell) for cell in cells]

    return cut
