"""A table for a terminal."""

from textwrap import fill
from unicodedata import combining, east_asian_width

from mvlr_engine.export.report.printed_table import (
    DIGIT_SPACE,
    POINT_SPACE,
    UNBROKEN_SPACE,
    GridColumn,
    grid_of,
    rows_of,
)
from mvlr_engine.results.table import Table
from mvlr_engine.support.text import one_line

LINE = 110
MOST_ROWS = 1000
_SPACES = str.maketrans(dict.fromkeys((DIGIT_SPACE, POINT_SPACE, UNBROKEN_SPACE), " "))


def plain(table: Table) -> str:
    grid = grid_of(table, MOST_ROWS)
    widths = [max(map(_width, [column.heading, *column.cells])) for column in grid]

    def line(cells: list[tuple[GridColumn, str]]) -> str:
        padded = (_padded(text, width, column.numeric) for (column, text), width in zip(cells, widths, strict=True))
        return "  ".join(padded).translate(_SPACES).rstrip()

    cut = [f"The first {MOST_ROWS:,} of {len(table):,} rows are shown; --out saves them all."] * (
        len(table) > MOST_ROWS
    )
    lines = [
        one_line(table.title),
        paragraph(table.lead),
        line([(column, column.heading) for column in grid]),
        "  ".join("-" * width for width in widths),
        *(line([(column, text) for column, text, _ in row]) or " " for row in rows_of(grid)),
        *map(paragraph, [*table.footnotes, *cut]),
    ]
    return "\n".join(filter(None, lines))


def paragraph(text: str) -> str:
    return fill(one_line(text), LINE, break_on_hyphens=False)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text if not combining(letter))


def _padded(text: str, width: int, right: bool) -> str:
    space = " " * (width - _width(text))
    return space + text if right else text + space
