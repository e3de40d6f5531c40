"""The look of a sheet that is handed to people: a title, ruled tables, paragraphs and tints."""

from collections.abc import Sequence
from typing import Any

from mvlr_engine.export.workbook.cells import row_height
from mvlr_engine.export.workbook.pad import Cell, EveryDigit, write_formula
from mvlr_engine.support.text import one_line, writable

ROW_HEIGHT, A4 = 20, 9
_NAVY = "#1F3A5F"
QUIET = {"font_color": "#555555"}
TO_FILL_IN = {"locked": False, "bg_color": "#FFF9D6", "font_color": "#0B3D91", "border": 1, "border_color": "#B8A84A"}
BAD = {"font_color": "#9C1C1C", "bg_color": "#FDE7E7"}
DOUBTFUL = {"font_color": "#7A4B00", "bg_color": "#FFE9C7"}
Look = dict[str, Any]


class Page:
    """Its first and last columns hold words, and the rest numbers."""

    def __init__(self, book: Any, name: str, widths: Sequence[float]) -> None:
        self._book, self._widths, self._styles = book, widths, dict[str, Any]()
        self._sheet = sheet = book.add_worksheet(name)
        self.last = len(widths) - 1
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.set_default_row(ROW_HEIGHT)
        sheet.set_row(0, 30)
        sheet.write_string(0, 0, name, self._style({"bold": True, "font_size": 18, "font_color": _NAVY}))
        sheet.hide_gridlines(2)
        sheet.set_paper(A4)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_tab_color(_NAVY)
        sheet.protect("", {"format_columns": True, "format_rows": True, "format_cells": True})

    def paragraph(self, row: int, text: str | Cell, look: Look) -> None:
        """Across all the columns."""
        style = self._style({"text_wrap": True, "indent": 1, **look})
        self._sheet.merge_range(row, 0, row, self.last, "", style)
        if isinstance(text, Cell):
            write_formula(self._sheet, row, 0, text, style)
        else:
            self._sheet.write_string(row, 0, one_line(text), style)
            self._sheet.set_row(row, 5 + row_height(text, sum(self._widths) - 10))

    def headings(self, row: int, texts: Sequence[str]) -> None:
        for column, text in enumerate([*texts, *[""] * (len(self._widths) - len(texts))]):
            look = {"bold": True, "font_color": "#FFFFFF", "bg_color": _NAVY, **self._side(column)}
            self._sheet.write(row, column, text, self._style(look))

    def start_line(self, row: int, name: str) -> None:
        for column in range(1, len(self._widths)):
            self.put(row, column, None)
        self.put(row, 0, one_line(name), {"text_wrap": True})
        self._sheet.set_row(row, max(ROW_HEIGHT, row_height(name, self._widths[0] - 3)))

    def put(self, row: int, column: int, content: Cell | str | float | None, look: Look | None = None) -> None:
        style = self._style({"bottom": 1, "border_color": "#D0D5DD", **self._side(column), **(look or {})})
        if isinstance(content, Cell):
            write_formula(self._sheet, row, column, content, style)
        elif isinstance(content, str):
            self._sheet.write_string(row, column, writable(content), style)
        elif content is None:
            self._sheet.write_blank(row, column, None, style)
        else:
            self._sheet.write_number(row, column, EveryDigit(content), style)

    def offer(self, row: int, column: int, source: str | list[str]) -> None:
        """A drop-down list, from a range or of our own words."""
        rule = {"validate": "list", "source": source, "error_message": "Choose from the list."}
        self._sheet.data_validation(row, column, row, column, rule)

    def tint(self, rows: range, column: int, words: Sequence[str], look: Look) -> None:
        """The cells that start with any of some words of ours."""
        for each in words if rows else ():
            rule = {"type": "text", "criteria": "begins with", "value": each, "format": self._book.add_format(look)}
            self._sheet.conditional_format(rows[0], column, rows[-1], column, rule)

    def select(self, row: int, column: int) -> None:
        self._sheet.set_selection(row, column, row, column)

    def _side(self, column: int) -> Look:
        return {"indent": 1} if column in (0, self.last) else {"align": "right"}

    def _style(self, look: Look) -> Any:
        if (key := repr(look)) not in self._styles:
            self._styles[key] = self._book.add_format({"valign": "vcenter", **look})
        return self._styles[key]
