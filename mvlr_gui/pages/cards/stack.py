"""Cards one above another, on a page that scrolls."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from mvlr_engine.results.figure import Figure, Panels
from mvlr_gui.pages.cards.card import Card, lists_names
from mvlr_gui.widgets.layouts import GAP, STRETCH, down, scrolling_at_one_width
from mvlr_gui.widgets.table_view import MOST_ROWS_UNSCROLLED

GROWTH = 1000
USEFUL_HEIGHT = 280


class CardStack(QWidget):
    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self._parts = parts
        self._column = down(*parts, STRETCH)
        down(scrolling_at_one_width(self._column), on=self)
        for part in parts:
            if isinstance(part, Card):
                part.shown.connect(self._share_height)

    def _share_height(self) -> None:
        """A figure fits what is left of the first screen if that is enough, or else a screen of its own."""
        left = self.height()
        for part in (part for part in self._parts if not part.isHidden()):
            if isinstance(part, Card):
                part.keep_within(left if left >= USEFUL_HEIGHT else self.height())
                self._column.setStretchFactor(part, GROWTH if _gains_from_height(part) else 0)
            left -= (part.heightForWidth(self.width()) if part.hasHeightForWidth() else part.sizeHint().height()) + GAP

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()


def _gains_from_height(card: Card) -> bool:
    if isinstance(card.result, Figure):
        return not (isinstance(card.result.body, Panels) and lists_names(card.result))
    return card.result is not None and len(card.result) > MOST_ROWS_UNSCROLLED
