"""A sheet of working, on which each formula is stored with its value, so that a viewer need not calculate.

Names are only ever labels, and constants have cells of their own: Excel keeps 15 digits of a number in a formula.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.progress import checkpoint
from mvlr_engine.support.text import one_line, writable

FIRST_CONSTANT = 2


class Cell(NamedTuple):
    """A reference, or a formula without its = sign, and what it comes to at the inputs' first values."""

    text: str
    value: Any

    def __str__(self) -> str:
        return self.text

    def on(self, sheet: str) -> "Cell":
        return Cell(f"{sheet}!{self.text}", self.value)


class EveryDigit(float):
    """XlsxWriter formats a number with 16 digits, and it takes 17 to get the same number back."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def address(row: int, column: int) -> str:
    return str(xl_rowcol_to_cell(row, column, True, True))


def span(cells: Sequence[Cell]) -> Cell:
    """Of neighbours in a row or a column."""
    return Cell(f"{cells[0]}:{cells[-1]}", np.array([each.value for each in cells]))


def write_formula(page: Any, row: int, column: int, formula: Cell, style: Any = None) -> Cell:
    value = formula.value
    stored = value if isinstance(value, str) else float(value) if math.isfinite(value) else "#NUM!"
    page.write_formula(row, column, f"={formula}", style, stored)
    return Cell(address(row, column), value)


class Pad:
    """Each line has a label, a formula, and then any constants."""

    def __init__(self, book: Any, name: str) -> None:
        self._page, self._row = book.add_worksheet(name), 0
        self._bold, self._right = book.add_format({"bold": True}), book.add_format({"bold": True, "align": "right"})
        self._page.set_column(0, 0, 44)
        self._page.set_column(1, 16_383, 14)
        self._page.protect("", {"format_columns": True, "format_cells": True})
        self._page.print_area(0, 0, 40, 3)

    def heading(self, text: str, columns: Sequence[str] = ()) -> None:
        self._row += bool(self._row)
        self._page.write_string(self._row, 0, text, self._bold)
        for column, name in enumerate(columns, FIRST_CONSTANT):
            self._page.write_string(self._row, column, one_line(name), self._right)
        self._row += 1

    def constants(self, *values: float | str) -> list[Cell]:
        """On the line that is written next."""
        for column, value in enumerate(values, FIRST_CONSTANT):
            if isinstance(value, str):
                self._page.write_string(self._row, column, writable(value))
            else:
                self._page.write_number(self._row, column, EveryDigit(value))
        return [Cell(address(self._row, column), value) for column, value in enumerate(values, FIRST_CONSTANT)]

    def line(self, label: str, formula: str, value: Any) -> Cell:
        self._page.write_string(self._row, 0, one_line(label))
        self._row += 1
        return write_formula(self._page, self._row - 1, 1, Cell(formula, value))

    def times(self, lines: Sequence[tuple[str, Cell]], matrix: Floats) -> tuple[list[Cell], list[Cell], list[Cell]]:
        """A column of formulas beside a matrix. Gives their cells, the matrix's columns, and their products."""
        first, cells = self._row, []
        for done, ((label, formula), numbers) in enumerate(zip(lines, matrix, strict=True)):
            checkpoint("Writing the calculator", done / len(lines))
            for column in np.flatnonzero(numbers).tolist():
                self._page.write_number(self._row, FIRST_CONSTANT + column, EveryDigit(numbers[column]))
            cells.append(self.line(label, *formula))
        vector, places = span(cells), range(FIRST_CONSTANT, FIRST_CONSTANT + matrix.shape[1])
        columns = [
            Cell(f"{address(first, place)}:{address(self._row - 1, place)}", numbers)
            for place, numbers in zip(places, matrix.T, strict=True)
        ]
        self._page.write_string(self._row, 0, "Sum of products", self._bold)
        products = [
            write_formula(self._page, self._row, place, Cell(f"SUMPRODUCT({vector},{each})", vector.value @ each.value))
            for place, each in zip(places, columns, strict=True)
        ]
        self._row += 1
        return cells, columns, products
