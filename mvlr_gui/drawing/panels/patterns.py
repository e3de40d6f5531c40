"""Shapes and dashes, which tell series apart where hue cannot."""

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPen, QTransform

from mvlr_engine.results.figure import ALERT, MUTED, Colour
from mvlr_gui.drawing.canvas import Canvas, pen

SHAPES = ("o", "s", "t1", "d", "t", "+", "star", "x")
DASHES = ((), (6, 2), (1, 1.5), (6, 1.5, 1, 1.5), (3, 3), (10, 2), (6, 1.5, 1, 1.5, 1, 1.5), (1, 4))
KEY_WIDTH, KEY_MARKER = 34.0, 7.5


def shape_of(colour: Colour) -> str:
    return {MUTED: "o", ALERT: "x"}.get(colour) or SHAPES[colour % len(SHAPES)]


def patterned(stroke: QPen, colour: Colour) -> QPen:
    if colour >= 0 and (dashes := DASHES[colour % len(DASHES)]):
        stroke.setDashPattern(dashes)
    return stroke


def paint_key(canvas: Canvas, colour: Colour, x: float, y: float) -> None:
    """A legend's sample of the line and of the marker."""
    painter, ink = canvas.painter, canvas.colours.of(colour)
    painter.setPen(patterned(pen(ink, 1.4), colour))
    painter.drawLine(QPointF(x, y), QPointF(x + KEY_WIDTH, y))
    place = QTransform().translate(x + KEY_WIDTH / 2, y).scale(KEY_MARKER, KEY_MARKER)
    painter.fillPath(place.map(Symbols[shape_of(colour)]), ink)
