"""A small window that lists rows: those left out of the fit, or those set aside in reading."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mvlr_engine.results.catalogue import find_entry
from mvlr_gui.document import Document
from mvlr_gui.layouts import STRETCH, across, down, scrolling
from mvlr_gui.widgets import button


class RowsDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, *cards: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 480)
        self.cards = cards
        down(scrolling(down(*cards, STRETCH)), across(STRETCH, button("Close", self.close)), on=self, margin=10)

    @classmethod
    def omitted(cls, parent: QWidget, document: Document) -> "RowsDialog":
        from mvlr_gui.pages.entry_card import EntryCard  # it loads the plots, which the first window does without

        return cls(parent, "Rows left out", *(EntryCard(document, find_entry(id)) for id in ("cases", "omitted_rows")))
