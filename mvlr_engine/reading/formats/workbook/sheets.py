"""Workbooks of every format: choosing the sheet, and the cells that calamine gives."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mvlr_engine.reading.background import READING, in_background
from mvlr_engine.reading.cells import Cells, Grid, GridBuilder, cells_from
from mvlr_engine.reading.layout.body import Layout, lay_out
from mvlr_engine.reading.limits import MOST_SHEET_CELLS, NoData, no_data, refusing_damage, too_spread_out
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.reading.tables import tabulate, within
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Note, Refusal, listed
from mvlr_engine.support.progress import checkpoint

BLOCK_CELLS = 100_000

Block = tuple[Indices, dict[int, Cells]]


class Workbook:
    """A workbook that calamine reads whole."""

    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        self._book = in_background(lambda: CalamineWorkbook.from_filelike(file))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def grid(self, name: str) -> Grid:
        builder = GridBuilder(most_cells=MOST_SHEET_CELLS)
        for block in blocks_of(in_background(lambda: self._sheet(name))):
            builder.add(*block)
        return builder.grid()

    def _sheet(self, name: str) -> CalamineSheet:
        try:
            return self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise too_spread_out() if "limit" in str(error) else error from None


def blocks_of(sheet: CalamineSheet) -> Iterator[Block]:
    """Row numbers and cells, without the columns that are blank."""
    if sheet.start is None:
        return
    top, left = sheet.start
    if sheet.height * sheet.width <= 4 * BLOCK_CELLS:
        rows: Iterator[list[Any]] = iter(sheet.to_python(preserve_errors=True))
    else:  # one long call would freeze every other thread
        rows = islice(sheet.iter_rows(preserve_errors=True), top, None)
    done = 0
    while step := list(islice(rows, BLOCK_CELLS // sheet.width + 1)):
        checkpoint(READING, done / sheet.height)
        filled = [at for at, row in enumerate(step) if row[0] != "" or row.count("") < len(row)]
        columns = enumerate(zip(*(step[at] for at in filled), strict=True), left)
        block = {at: cells_from(column) for at, column in columns if column[0] != "" or column.count("") < len(column)}
        yield np.array(filled, np.intp) + top + done + 1, block
        done += len(step)


def read_workbook(book: Workbook, settings: ImportSettings, name: str, kind: str) -> Reading:
    if settings.sheet is None:
        sheet, layout = _first_table(book, settings)
    else:
        sheet = _named(book, settings.sheet)
        layout = _layout(book, sheet, settings)
    if settings.sheet is None and len(book.sheets) > 1:
        others = listed([f"“{other}”" for other in book.sheets if other != sheet])
        layout.notes.insert(0, Note(f"The sheet “{sheet}” was read. The workbook also has {others}."))
    settings = replace(settings, sheet=sheet, delimiter=None, encoding=None)
    return replace(tabulate(layout, settings, name, [kind, f"sheet “{sheet}”"]), sheets=book.sheets)


def _named(book: Workbook, wanted: str) -> str:
    alike = [sheet for sheet in book.sheets if sheet.strip().casefold() == wanted.strip().casefold()]
    if not alike:
        sheets = listed([f"“{sheet}”" for sheet in book.sheets], 12)
        raise Refusal(f"The workbook has no sheet named “{wanted}”. It has {sheets}.")
    return wanted if wanted in alike else alike[0]


def _layout(book: Workbook, sheet: str, settings: ImportSettings) -> Layout:
    with refusing_damage("workbook"):
        grid = book.grid(sheet)
    try:
        return lay_out(within(grid, settings), settings)
    except NoData:
        raise no_data(f"The {'range' if settings.cell_range else 'sheet'} “{settings.cell_range or sheet}”") from None


def _first_table(book: Workbook, settings: ImportSettings) -> tuple[str, Layout]:
    """The first sheet that holds a table, passing over cover notes; failing that, the one with most in it."""
    passed: list[tuple[str, Layout]] = []
    for sheet in sorted(book.sheets, key=lambda sheet: sheet in book.hidden):
        try:
            layout = _layout(book, sheet, settings)
        except NoData:
            continue
        if layout.holds_values and len(layout.grid.columns) > 1 and len(layout.body) > 2 and layout.header_row:
            return sheet, layout
        passed.append((sheet, layout))
    if not passed:
        raise no_data("The workbook")
    return max(passed, key=lambda entry: (entry[1].holds_values, len(entry[1].body) * len(entry[1].grid.columns)))
