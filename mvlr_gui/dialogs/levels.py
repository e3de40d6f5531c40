"""Renaming and merging the levels of a category."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mvlr_engine.dataset import Column
from mvlr_engine.preparation.edits import RenameLevels
from mvlr_engine.support.notes import Refusal
from mvlr_gui.dialogs.form import Form
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text, TextDelegate

MOST_LEVELS = 5000


class LevelsDialog(Form):
    def __init__(self, parent: QWidget, document: Document, column: Column) -> None:
        self._document, self._column, self._levels = document, column.name, column.levels[:MOST_LEVELS]
        self.table = QTableWidget(len(self._levels), 2)
        self.table.setAccessibleName("Levels")
        self.table.setItemDelegate(TextDelegate(self.table))
        self.table.setHorizontalHeaderLabels(["Level", "New name"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        for row, level in enumerate(self._levels):
            old = QTableWidgetItem(level)
            old.setFlags(Qt.ItemFlag.NoItemFlags)
            self.table.setItem(row, 0, old)
            self.table.setItem(row, 1, QTableWidgetItem(level))
        shown = f" The first {MOST_LEVELS:,} are listed." if len(column.levels) > MOST_LEVELS else ""
        about = Text(f"Type a new name for any level of {column.name}. Levels with the same name are merged.{shown}")
        super().__init__(parent, "Rename or merge levels", "Apply", about, self.table)

    def submit(self) -> None:
        self.confirm.setFocus()  # ends the editing of a cell
        names = [item.text().strip() if (item := self.table.item(row, 1)) else "" for row in range(len(self._levels))]
        if not all(names):
            raise Refusal("A level's name cannot be blank.")
        if changes := tuple((old, new) for old, new in zip(self._levels, names, strict=True) if old != new):
            self._document.edit(RenameLevels(self._column, changes))
