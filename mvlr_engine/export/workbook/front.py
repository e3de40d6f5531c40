"""A workbook's sheets of words: its contents, and the record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any

from mvlr_engine.export.bundle import Bundle
from mvlr_engine.export.selection import Absent
from mvlr_engine.export.workbook.calculator import CALCULATOR
from mvlr_engine.export.workbook.cells import row_height
from mvlr_engine.export.workbook.workings import WORKINGS
from mvlr_engine.results.table import Table
from mvlr_engine.support.text import one_line

CONTENTS, ABOUT = "Contents", "About"
WIDTHS = (34, 100)


@dataclass(frozen=True)
class Sheet:
    name: str
    table: Table
    rows: range


def add_about(book: Any, bundle: Bundle) -> None:
    add = _two_columns(book, ABOUT)
    for heading, text in bundle.record:
        add(heading, text, bold=True)


def add_contents(book: Any, bundle: Bundle, sheets: Sequence[Sheet]) -> None:
    add = _two_columns(book, CONTENTS)
    add(CONTENTS, bundle.title, bold=True)
    add(ABOUT, "The data, the model, and the rows that were left out", link=True)
    if isinstance(bundle.calculator, Absent):
        add(CALCULATOR, f"Not included. {bundle.calculator.reason}")
    elif bundle.calculator:
        add(CALCULATOR, "Type any settings, and see the predictions", link=True)
        add(WORKINGS, "The formulas behind the Calculator", link=True)
    for heading, results in groupby(bundle.in_reading_order(), lambda result: bundle.headings[result.id]):
        add("", "")
        add(heading, "", bold=True)
        for result in results:
            if isinstance(result, Absent):
                add(result.title, f"Not included. {result.reason}")
            for sheet in (sheet for sheet in sheets if sheet.table is result):
                part = (
                    f", rows {sheet.rows.start + 1:,} to {sheet.rows.stop:,}"
                    if len(sheet.rows) < len(sheet.table)
                    else ""
                )
                add(sheet.name, result.title + part if part or result.title != sheet.name else "", link=True)


def _two_columns(book: Any, name: str) -> Callable[..., None]:
    """A new sheet, and the function that adds a row to it."""
    page, rows = book.add_worksheet(name), count()
    page.hide_gridlines(2)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    for column, width in enumerate(WIDTHS):
        page.set_column(column, column, width)
    strong, wrapped = (book.add_format({"valign": "top", key: True}) for key in ("bold", "text_wrap"))

    def add(first: str, text: str, bold: bool = False, link: bool = False) -> None:
        row = next(rows)
        if link:
            page.write_url(row, 0, "internal:'{}'!A1".format(first.replace("'", "''")), string=first)
        elif first:
            page.write_string(row, 0, one_line(first), strong if bold else wrapped)
        if text:
            page.write_string(row, 1, one_line(text), wrapped)
            page.set_row(row, row_height(text, WIDTHS[1]))

    return add
