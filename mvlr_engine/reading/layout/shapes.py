"""What the rows of a grid look like beside the columns that they are in."""

import re
from collections import Counter
from enum import Enum, auto
from functools import lru_cache

from mvlr_engine.reading.background import CHECKING
from mvlr_engine.reading.cells import CellGrid
from mvlr_engine.reading.typing.dates import parse_date
from mvlr_engine.reading.typing.markers import is_marker, may_be_undetected
from mvlr_engine.reading.typing.numbers import is_currency, is_flag, parse_number
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.progress import checkpoint

COMMENT = ("#", "%")
ROWS_STUDIED = 100
CELLS_STUDIED = 6_000


class Shape(Enum):
    BLANK = auto()
    MARKER = auto()
    NUMBER = auto()
    MEASURE = auto()
    DATE = auto()
    TEXT = auto()


VALUES = (Shape.NUMBER, Shape.MEASURE, Shape.DATE)


def shape_of(cell: float | str) -> Shape:
    return _shape_of_text(cell[:400]) if isinstance(cell, str) else Shape.NUMBER


@lru_cache(maxsize=1 << 13)
def _shape_of_text(text: str) -> Shape:
    if not text.strip():
        return Shape.BLANK
    if number := parse_number(text):
        return Shape.NUMBER if not number.unit or is_currency(number.unit) or is_flag(number.unit) else Shape.MEASURE
    return Shape.MARKER if is_marker(text) else Shape.DATE if parse_date(text) else Shape.TEXT


def pattern(label: str) -> str:
    """What P23 and P24 have in common."""
    return re.sub(r"\d+", "0", label)


class Row:
    """A row's cells, and how they compare with their columns."""

    def __init__(self, grid: CellGrid, index: int, expected: list[Shape]) -> None:
        checkpoint(CHECKING)
        self.index = index
        self.number = int(grid.row_numbers[index])
        self.texts = grid.texts(index)
        self.shapes = [shape_of(cells.at(index)) for cells in grid.columns.values()]
        self.filled = [text for text in self.texts if text]
        judged = [
            shape is usual
            for shape, usual in zip(self.shapes, expected, strict=True)
            if usual in VALUES and shape not in (Shape.BLANK, Shape.MARKER)
        ]
        self.fitting = sum(judged)
        """How many cells in the number and date columns are numbers and dates."""
        self.misfits = len(judged) - self.fitting
        first = self.texts.index(self.filled[0]) if self.filled else 0
        self.starts_with_word = self.shapes[first] is Shape.TEXT and not may_be_undetected(self.texts[first])
        self.is_labelled = self.starts_with_word and expected[first] in VALUES
        """Whether it begins with a word where its column has numbers or dates."""

    @property
    def words(self) -> int:
        """The misfits, other than a laboratory's “<0.1” or “ND”."""
        return self.misfits - sum(map(may_be_undetected, self.filled))

    @property
    def is_data(self) -> bool:
        return self.fitting >= max(self.misfits, 1)


class Profile:
    """The usual shape of each column, judged from the first rows and some spread over the rest."""

    def __init__(self, grid: CellGrid, rows: Indices) -> None:
        self.grid = grid
        studied = max(12, min(ROWS_STUDIED, CELLS_STUDIED // len(grid.columns)))
        self.sample: list[int] = [*rows[:studied].tolist(), *rows[studied :: len(rows) // studied + 1].tolist()]
        self.expected: list[Shape] = []
        fills = []
        for cells in grid.columns.values():
            checkpoint(CHECKING)
            shapes = [shape_of(cells.at(row)) for row in self.sample]
            self.expected.append(_usual(shapes))
            fills.append(len(shapes) - shapes.count(Shape.BLANK))
        self.used = list(map(bool, fills))
        self.dense = [2 * fill >= max(fills) for fill in fills]
        """Which columns are mostly filled."""
        self.width = sum(self.dense)
        self._rows: dict[int, Row] = {}

    def row(self, index: int) -> Row:
        if index not in self._rows:
            self._rows[index] = Row(self.grid, int(index), self.expected)
        return self._rows[index]

    def is_wide(self, row: Row) -> bool:
        """Whether the row spans the table, as a title does not. A header may leave its first cell blank."""
        return 2 * len(row.filled) > self.width or (len(row.filled) == self.width - 1 and not row.texts[0])

    def is_names(self, row: Row) -> bool:
        return row.misfits > row.fitting and self.is_wide(row)

    def texts_in(self, column: int, before: int) -> set[str]:
        """Some of the texts that a column holds above a row."""
        cells = list(self.grid.columns.values())[column]
        return {cells.text(row) for row in self.sample if row < before}


def _usual(shapes: list[Shape]) -> Shape:
    present: list[Shape] = [shape for shape in shapes if shape not in (Shape.BLANK, Shape.MARKER)]
    counts = Counter(present)
    usual = max(VALUES, key=lambda shape: counts[shape])
    if not counts[usual]:
        return Shape.TEXT
    # Words above the first value and below the last may be titles and footnotes, so they count for less.
    span = len(present) - present.index(usual) - present[::-1].index(usual)
    among = span - counts[usual] <= max(1, 0.3 * span)
    return usual if among and counts[usual] * 4 >= len(present) else Shape.TEXT
