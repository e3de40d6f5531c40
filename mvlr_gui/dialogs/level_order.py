"""Putting the levels of a category in order."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QWidget

from mvlr_engine.dataset import Column
from mvlr_engine.preparation.edits import OrderLevels
from mvlr_gui.dialogs.form import Form
from mvlr_gui.dialogs.levels import MOST_LEVELS
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text, TextDelegate, button
from mvlr_gui.widgets.layouts import STRETCH, across, down


class LevelOrderDialog(Form):
    def __init__(self, parent: QWidget, document: Document, column: Column) -> None:
        self._document, self._column, self._before = document, column.name, column.as_category().levels[:MOST_LEVELS]
        self.levels = QListWidget()
        self.levels.setAccessibleName("Levels")
        self.levels.setItemDelegate(TextDelegate(self.levels))
        self.levels.setUniformItemSizes(True)
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.levels.addItems(self._before)
        self.levels.setCurrentRow(0)
        steps = {"Move to top": -MOST_LEVELS, "Move up": -1, "Move down": 1}
        moves = down(*(button(text, partial(self._move, step)) for text, step in steps.items()), STRETCH)
        about = Text(
            f"Tables and plots list the levels of {column.name} in this order. "
            "The first is the reference, unless you have chosen another."
        )
        super().__init__(parent, "Order levels", "Apply", about, across(self.levels, moves))

    def _move(self, step: int) -> None:
        row = self.levels.currentRow()
        place = min(max(row + step, 0), self.levels.count() - 1)
        self.levels.insertItem(place, self.levels.takeItem(row))
        self.levels.setCurrentRow(place)

    def submit(self) -> None:
        order = tuple(self.levels.item(row).text() for row in range(self.levels.count()))
        if order != self._before:
            self._document.edit(OrderLevels(self._column, order))
