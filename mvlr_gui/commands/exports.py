"""The Export menu's commands, each of which writes the whole analysis in the background."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from mvlr_engine import export
from mvlr_engine.analysis import Analysis
from mvlr_engine.results.section import Section
from mvlr_gui.commands.sharing import write_in_background
from mvlr_gui.dialogs.choose_file import file_to_write
from mvlr_gui.dialogs.report import ReportDialog
from mvlr_gui.drawing.qt_renderer import QtRenderer
from mvlr_gui.export import save_report
from mvlr_gui.state.document import Document
from mvlr_gui.state.preferences import decimal_comma


def workbook(parent: QWidget, document: Document) -> None:
    _export(parent, document, "results", ["Excel (*.xlsx)"], export.save_analysis)


def csv_folder(parent: QWidget, document: Document) -> None:
    _export(parent, document, "tables", ["A new folder of CSV files (*)"], export.save_folder)


def data_with_residuals(parent: QWidget, document: Document) -> None:
    _export(parent, document, "with residuals", ["Excel (*.xlsx)", "CSV (*.csv)"], export.save_data)


def r_script(parent: QWidget, document: Document) -> None:
    _export(parent, document, "analysis", ["R script (*.R)"], export.save_analysis)


def report(parent: QWidget, document: Document) -> None:
    def chosen(sections: list[Section], kind: str) -> None:
        def write(analysis: Analysis, path: Path, protected: Sequence[Path | None], **_: Any) -> None:
            save_report(analysis, path, sections=sections, protected=protected, renderer=QtRenderer())

        _export(parent, document, "report", [kind], write)

    ReportDialog(parent, chosen).open()


def _export(parent: QWidget, document: Document, what: str, kinds: Sequence[str], write: Callable[..., object]) -> None:
    analysis, options = document.analysis, {"decimal_comma": decimal_comma(), "protected": document.open_files}
    if analysis is None:
        document.complain("There is no fit to export yet.")
    elif path := file_to_write(parent, "Export", f"{document.stem} {what}", kinds):
        write_in_background(document, path, lambda: write(analysis, path, **options))
