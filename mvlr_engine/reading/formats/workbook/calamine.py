"""A workbook of any format as calamine reads it: the names of its sheets, and their cells."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mvlr_engine.reading.background import READING, in_background
from mvlr_engine.reading.cells import CellGrid, CellGridBuilder, Cells, Merges, cells_from
from mvlr_engine.reading.limits import MOST_SHEET_CELLS, too_spread_out
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.progress import checkpoint

STEP_CELLS = 100_000

RowBlock = tuple[Indices, dict[int, Cells]]


class Workbook:
    """A workbook whose sheets calamine reads whole."""

    def __init__(self, file: BinaryIO, merged: dict[str, Merges] | None = None) -> None:
        self._merged = merged or {}
        file.seek(0)
        self._book = in_background(lambda: CalamineWorkbook.from_filelike(file))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def grid(self, name: str) -> CellGrid:
        sheet = in_background(lambda: load_sheet(self._book, name, with_merges=name not in self._merged))
        builder = CellGridBuilder(most_cells=MOST_SHEET_CELLS)
        for block in blocks_of(sheet):
            builder.add(*block)
        grid = builder.grid()
        grid.merged = self._merged.get(name, {})
        for (top, left), (bottom, right) in () if name in self._merged else sheet.merged_cell_ranges:
            if left == right:
                grid.merged.setdefault(left, []).append((top + 1, bottom + 1))
        return grid


def load_sheet(book: CalamineWorkbook, name: str, with_merges: bool = False) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=with_merges)
    except CalamineError as error:
        raise too_spread_out() if "limit" in str(error) else error from None


def blocks_of(sheet: CalamineSheet) -> Iterator[RowBlock]:
    """Row numbers and cells, without the columns that are blank."""
    if sheet.start is None:
        return
    top, left = sheet.start
    if sheet.height * sheet.width <= 4 * STEP_CELLS:
        rows: Iterator[list[Any]] = iter(sheet.to_python(preserve_errors=True))
    else:  # one long call would freeze every other thread
        rows = islice(sheet.iter_rows(preserve_errors=True), top, None)
    done = 0
    while step := list(islice(rows, STEP_CELLS // sheet.width + 1)):
        checkpoint(READING, done / sheet.height)
        filled = [at for at, row in enumerate(step) if row[0] != "" or row.count("") < len(row)]
        columns = enumerate(zip(*map(step.__getitem__, filled), strict=True), left)
        block = {at: cells_from(column) for at, column in columns if column[0] != "" or column.count("") < len(column)}
        yield np.array(filled, np.intp) + top + done + 1, block
        done += len(step)
