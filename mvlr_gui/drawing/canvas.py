"""Text and rules on any paint device. Text is always plain, never markup."""

from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from mvlr_gui.drawing.colours import Colours
from mvlr_gui.drawing.shortening import cut_to_width, shortened
from mvlr_gui.drawing.spans import Span

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


def pen(colour: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
    result = QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if dashed:
        result.setDashPattern([4, 3])
    return result


class Canvas:
    def __init__(self, painter: QPainter, colours: Colours, font: QFont, on_screen: bool) -> None:
        self.painter, self.colours, self.font, self.on_screen = painter, colours, font, on_screen
        self.ratio = painter.device().devicePixelRatioF()
        strong = QFont(font)
        strong.setWeight(QFont.Weight.DemiBold)
        self._fonts = {False: font, True: strong}
        self._metrics = {weight: QFontMetricsF(each) for weight, each in self._fonts.items()}
        self.line_height = float(ceil(self._metrics[False].height()))
        self._baseline = (self._metrics[False].ascent() - self._metrics[False].descent()) / 2
        self.heights = Span(-np.inf, np.inf)
        """The part that anyone will see. Level text outside it is not written."""
        self.elided: list[tuple[QRectF, str]] = []
        """Where text had to be cut short, with the whole of it."""
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)

    def width(self, text: str, strong: bool = False) -> float:
        return self._metrics[strong].horizontalAdvance(_one_line(text))

    def box(self, text: str, x: float, y: float, align: float = CENTRE) -> QRectF:
        """What `text` would cover."""
        width = self.width(text)
        return QRectF(x - align * width, y - self.line_height / 2, width, self.line_height)

    def fitted(self, text: str, room: float, strong: bool = False) -> str:
        """Cut in the middle if there is room, since long names often differ only at the end."""
        if self.width(text, strong) <= room + 0.5:
            return _one_line(text)
        return cut_to_width(_one_line(text), self._metrics[strong], room, in_middle=room > 4 * self.line_height)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        align: float = LEFT,
        *,
        room: float = np.inf,
        colour: QColor | str | None = None,
        strong: bool = False,
        angle: float = 0,
        scale: float = 1,
    ) -> float:
        """Write one line, centred on `y` and no longer than `room`, and return its length."""
        if not angle and not self.heights.low - self.line_height < y < self.heights.high + self.line_height:
            return 0.0
        shown = self.fitted(text, room, strong)
        width = self.width(shown, strong)
        painter = self.painter
        painter.setFont(self._fonts[strong])
        painter.setPen(QColor(colour or self.colours.muted))
        if angle or scale != 1:
            painter.save()
            painter.translate(x, y)
            painter.rotate(angle)
            painter.scale(scale, scale)
            x = y = 0
        painter.drawText(QPointF(x - align * width, y + self._baseline), shown)
        if shown != _one_line(text):
            self.elided.append((painter.transform().mapRect(self.box(shown, x, y, align)), text))
        if angle or scale != 1:
            painter.restore()
        return width

    def rules(self, area: QRectF, places: list[float], vertical: bool, stroke: QPen) -> None:
        """Lines across an area, on whole pixels so that they stay sharp."""
        places = [np.floor(place) + 0.5 for place in places] if self.on_screen else places
        left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
        self.painter.setPen(stroke)
        for at in places:
            self.painter.drawLine(QLineF(at, top, at, bottom) if vertical else QLineF(left, at, right, at))

    def rounded(self, rect: QRectF, radius: float, fill: QColor | str | None, stroke: QPen | None = None) -> None:
        self.painter.setPen(stroke or QPen(Qt.PenStyle.NoPen))
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
        self.painter.drawRoundedRect(rect, radius, radius)


def _one_line(text: str) -> str:
    text = shortened(text)
    return text if text.isprintable() else " ".join(text.split())
