"""Renaming a column."""

from PySide6.QtWidgets import QLineEdit, QWidget

from mvlr_engine.preparation.edits import Rename
from mvlr_gui.dialogs.form import Form
from mvlr_gui.drawing.shortening import shortened
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text


class RenameDialog(Form):
    def __init__(self, parent: QWidget, document: Document, column: str) -> None:
        self._document, self._column = document, column
        self.name = QLineEdit(shortened(column))
        self.name.setAccessibleName("New name")
        self.name.selectAll()
        super().__init__(parent, "Rename column", "Rename", Text(f"A new name for {column}:"), self.name)

    def submit(self) -> None:
        edit = Rename(self._column, self.name.text().strip())
        if edit.name != shortened(edit.column) and self._document.data is not None:
            edit.apply(self._document.data)  # so that a name in use is refused here, where it can be mended
            self._document.edit(edit)
