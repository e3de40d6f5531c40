"""A table as it stands on a page: cells as text, aligned on the point, and cut into parts that fit the width."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mvlr_engine.export.text import one_line
from mvlr_engine.progress import checkpoint
from mvlr_engine.results.formatting import Style
from mvlr_engine.results.table import Field, Table

DIGIT_SPACE, POINT_SPACE = "\u2007", "\u2008"
PAGE_WIDTH = 100  # in digits: 6.5 inches at 9 points
GUTTER = 2.5
WRAP_WIDTH = 24
SYMBOLS = {"p", "t", "F", "r", "z", "n", "df", "df₁", "df₂", "R²"}


@dataclass(frozen=True)
class GridColumn:
    heading: str
    cells: list[str]
    bold: list[bool]
    numeric: bool
    width: float
    """In digits, with its gutter. Text may have to wrap to keep to it."""

    @property
    def italic(self) -> bool:
        """APA style sets statistical symbols in italics."""
        return self.heading in SYMBOLS


Grid = list[GridColumn]


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def grid_of(table: Table, rows: int | None = None, columns: int | None = None) -> Grid:
    """The first rows and columns. A column of remarks that has none is left out."""
    fields, shown = table.shown_fields[:columns], range(len(table))[:rows]
    grid = []
    for place, field in enumerate(fields):
        checkpoint(f"Laying out {table.title}", place / len(fields))
        column = _column(field, shown)
        if not place or column.numeric or any(column.cells):
            grid.append(column)
    return grid


def page_parts(grid: Grid) -> list[Grid]:
    """Parts that each fill the page's width, and each start with the columns that name the rows."""
    grid = [_without_repeats(grid[0]), *grid[1:]] if len(grid) > 2 and not grid[1].numeric else grid
    stub = grid[: 2 if len(grid) > 2 and not grid[1].numeric else 1]
    return [_stretched(stub + part) for part in _fitting(grid[len(stub) :], PAGE_WIDTH - _total(stub))]


def rows_of(grid: Grid) -> Iterator[list[tuple[GridColumn, str, bool]]]:
    for row in range(len(grid[0].cells)):
        checkpoint("Writing a table", row / len(grid[0].cells))
        yield [(column, column.cells[row], column.bold[row]) for column in grid]


def _column(field: Field, rows: range) -> GridColumn:
    numeric = field.style not in (Style.TEXT, Style.DATE)
    cells = [one_line(field.text(row)) for row in rows]
    cells = _on_the_point(cells) if numeric else cells
    heading, widest = one_line(field.label), max(map(text_width, cells), default=0)
    longest_word = max(map(text_width, heading.split()), default=0)
    width = max(widest if numeric else min(widest, WRAP_WIDTH), min(longest_word, WRAP_WIDTH), 2)
    bold = [False] * len(rows) if field.bold is None else field.bold[: len(rows)].tolist()
    return GridColumn(heading, cells, bold, numeric, width + GUTTER)


def _on_the_point(cells: Sequence[str]) -> list[str]:
    """Padded so that, set to the right, their decimal points line up."""
    tails = [len(match[0]) if (match := re.search(r"\.\d+%?$", cell)) else 0 for cell in cells]
    padding = POINT_SPACE + DIGIT_SPACE * (max(tails, default=0) - 1) if any(tails) else ""
    return [
        (cell + padding[tail:] if cell and "e" not in cell else cell).replace(" ", "\u00a0")
        for cell, tail in zip(cells, tails, strict=True)
    ]


def _without_repeats(column: GridColumn) -> GridColumn:
    """A group's name stands only on its first row."""
    pairs = zip(column.cells, [None, *column.cells], strict=False)
    return replace(column, cells=["" if cell == above else cell for cell, above in pairs])


def _fitting(columns: Grid, room: float) -> list[Grid]:
    """As few parts as fit, of even size, so that the last is not one stray column."""

    def packed(most: int) -> list[Grid]:
        parts: list[Grid] = [[]]
        for column in columns:
            if parts[-1] and (len(parts[-1]) == most or _total(parts[-1]) + column.width > room):
                parts.append([])
            parts[-1].append(column)
        return parts

    tight = packed(len(columns))
    return min(packed(-(-len(columns) // len(tight))), tight, key=len)


def _stretched(part: Grid) -> Grid:
    """Spare room goes first to text that would wrap, and then to all alike."""
    spare = max(PAGE_WIDTH - _total(part), 0)
    wants = [max(max(map(text_width, [c.heading, *c.cells])) + GUTTER - c.width, 0) for c in part]
    granted = min(1, spare / (sum(wants) or 1))
    each = (spare - granted * sum(wants)) / len(part)
    return [replace(c, width=c.width + granted * want + each) for c, want in zip(part, wants, strict=True)]


def _total(columns: Grid) -> float:
    return sum(column.width for column in columns)
