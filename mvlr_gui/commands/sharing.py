"""Copying and saving one table."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mvlr_engine import export
from mvlr_engine.analysis import Analysis
from mvlr_engine.export.writers.clipboard import clipboard_forms
from mvlr_engine.export.writers.latex import latex
from mvlr_engine.export.writers.markdown import markdown
from mvlr_engine.results.table import Table
from mvlr_engine.support.arrays import Indices
from mvlr_gui.dialogs.choose_file import file_to_write
from mvlr_gui.state.document import Document
from mvlr_gui.state.jobs import Lane
from mvlr_gui.state.preferences import decimal_comma

Made = TypeVar("Made")
MARKUPS = {"LaTeX": latex, "Markdown": markdown}
TABLE_KINDS = (
    "CSV (*.csv)",
    "Excel (*.xlsx)",
    "Word (*.docx)",
    "Web page (*.html)",
    "LaTeX (*.tex)",
    "Markdown (*.md)",
)


def write_in_background(document: Document, path: Path, write: Callable[[], object]) -> None:
    document.jobs.start(path, write, lambda _: document.confirmed.emit(f"Saved {path.name}"), None, Lane.FILES)


def copy_table(
    document: Document, table: Table, rows: Indices | None = None, columns: Sequence[int] | None = None
) -> None:
    comma = decimal_comma()

    def place(forms: tuple[str, str]) -> None:
        contents = QMimeData()
        contents.setHtml(forms[0])
        contents.setText(forms[1])
        QGuiApplication.clipboard().setMimeData(contents)
        document.confirmed.emit("Copied: paste it into Word or Excel")

    copy_in_background(
        document, lambda: clipboard_forms(table, None if rows is None else rows.tolist(), columns, comma), place
    )


def copy_markup(document: Document, table: Table, form: str) -> None:
    def place(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        document.confirmed.emit(f"Copied as {form}")

    copy_in_background(document, lambda: MARKUPS[form](table), place)


def copy_in_background(document: Document, make: Callable[[], Made], place: Callable[[Made], None]) -> None:
    document.jobs.start("clipboard", make, place, None, Lane.FILES)


def save_table(parent: QWidget, document: Document, table: Table, analysis: Analysis | None) -> None:
    comma, protected = decimal_comma(), document.open_files
    if path := file_to_write(parent, "Save table", table.title, TABLE_KINDS):
        write_in_background(
            document,
            path,
            lambda: export.save_table(table, path, analysis=analysis, decimal_comma=comma, protected=protected),
        )
