"""A small window that lists what is left out: rows, from the fit or in reading, or work that is waiting."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mvlr_gui.widgets.controls import button
from mvlr_gui.widgets.layouts import STRETCH, across, down, scrolling_at_one_width


class RowsDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, *cards: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 480)
        self.cards = cards
        down(
            scrolling_at_one_width(down(*cards, STRETCH)),
            across(STRETCH, button("Close", self.close)),
            on=self,
            margin=10,
        )
