"""Marking a result as out of date while its successor is computed."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mvlr_gui.drawing.colours import colours, faded

VEIL_DELAY_MS = 150


class Veil(QWidget):
    """Fades a result that is out of date, unless its successor comes at once."""

    def __init__(self, card: QWidget) -> None:
        super().__init__(card)
        self._timer = QTimer(self, singleShot=True, interval=VEIL_DELAY_MS)
        self._timer.timeout.connect(self.show)
        self._timer.timeout.connect(self.raise_)
        self.hide()

    def lower_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def lift(self) -> None:
        self._timer.stop()
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), faded(colours().surface, 0.75))
            painter.setPen(QColor(colours().text))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Working…")
