"""The commands that make a column from several, or reshape the table. The Data menu and each column's share them."""

from importlib import import_module

from PySide6.QtWidgets import QWidget

from mvlr_gui.state.document import Document

NEW_COLUMNS = {
    "Scale score from items…": "score.ScoreDialog",
    "Difference or ratio of two columns…": "columns.CombineDialog",
    "Cut a number into groups…": "columns.CutDialog",
}
RESHAPES = {
    "Long to wide: one row for each subject…": "reshape.WidenDialog",
    "Wide to long: stack columns…": "reshape.LengthenDialog",
}


def open_dialog(parent: QWidget, document: Document, dialog: str, column: str | None = None) -> None:
    """The previews load the tables of results, which the first window does without."""
    module, _, name = dialog.partition(".")
    if document.data is not None:
        getattr(import_module(f"mvlr_gui.preparing.{module}"), name)(parent, document, document.data, column).open()
