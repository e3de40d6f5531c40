"""Text, lines and markers on any paint device. Text is always plain, never markup."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import ceil

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen

from mvlr_engine.arrays import Floats
from mvlr_gui.colours import Colours
from mvlr_gui.plots.spans import Span

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
Marker = tuple[int, int, float]
"""The fill and the outline as ARGB, and the radius."""


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
    result = QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if dashed:
        result.setDashPattern([4, 3])
    return result


def path(x: Floats, y: Floats) -> QPainterPath:
    """A line through the points, with a gap at each undefined one."""
    joined: QPainterPath = arrayToQPath(x, y, connect="finite")
    return joined


class Canvas:
    def __init__(self, painter: QPainter, colours: Colours, font: QFont, on_screen: bool) -> None:
        self.painter, self.colours, self.on_screen = painter, colours, on_screen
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

    @contextmanager
    def clipped(self, area: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(area)
        try:
            yield
        finally:
            self.painter.restore()

    def width(self, text: str, strong: bool = False) -> float:
        return self._metrics[strong].horizontalAdvance(_one_line(text))

    def box(self, text: str, x: float, y: float, align: float = CENTRE) -> QRectF:
        """What `text` would cover."""
        width = self.width(text)
        return QRectF(x - align * width, y - self.line_height / 2, width, self.line_height)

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
        shown, width = _one_line(text), self.width(text, strong)
        cut = width > room + 0.5
        if cut:  # in the middle if there is room, since long names often differ only at the end
            mode = Qt.TextElideMode.ElideMiddle if room > 4 * self.line_height else Qt.TextElideMode.ElideRight
            shown = self._metrics[strong].elidedText(shown, mode, max(room, 0))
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
        if cut:
            self.elided.append((painter.transform().mapRect(self.box(shown, x, y, align)), text))
        if angle or scale != 1:
            painter.restore()
        return width

    def rules(self, area: QRectF, places: list[float], vertical: bool, stroke: QPen) -> None:
        """Lines across an area, on whole pixels so that they stay sharp."""
        places = [np.floor(place) + 0.5 for place in places] if self.on_screen else places
        left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
        self.lines([QLineF(at, top, at, bottom) if vertical else QLineF(left, at, right, at) for at in places], stroke)

    def lines(self, lines: list[QLineF], stroke: QPen) -> None:
        if lines:
            self.painter.setPen(stroke)
            self.painter.drawLines(lines)

    def segments(self, x1: Floats, y1: Floats, x2: Floats, y2: Floats, stroke: QPen) -> None:
        """Qt draws these far faster than one path that crosses itself."""
        ends = np.column_stack((x1, y1, x2, y2))
        self.lines(list(map(QLineF, *ends[np.isfinite(ends).all(axis=1)].T.tolist())), stroke)

    def rounded(self, rect: QRectF, radius: float, fill: QColor | str | None, stroke: QPen | None = None) -> None:
        self.painter.setPen(stroke or QPen(Qt.PenStyle.NoPen))
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
        self.painter.drawRoundedRect(rect, radius, radius)

    def markers(self, x: Floats, y: Floats, markers: list[Marker]) -> None:
        """Stamped on the screen, which is several times faster, and true circles elsewhere."""
        if not self.on_screen:
            current = None
            for centre, marker in zip(map(QPointF, x.tolist(), y.tolist()), markers, strict=True):
                if marker != current:
                    _take_up(self.painter, current := marker)
                self.painter.drawEllipse(centre, marker[2], marker[2])
            return
        ratio = self.painter.device().devicePixelRatioF()
        stamps = {marker: _stamp(marker, ratio) for marker in set(markers)}
        halves = {marker: stamp.width() / ratio / 2 for marker, stamp in stamps.items()}
        half = np.array([halves[marker] for marker in markers])
        draw = self.painter.drawImage
        for corner, marker in zip(map(QPointF, (x - half).tolist(), (y - half).tolist()), markers, strict=True):
            draw(corner, stamps[marker])


def _one_line(text: str) -> str:
    return text if text.isprintable() else " ".join(text.split())


def _take_up(painter: QPainter, marker: Marker) -> None:
    fill, outline, _ = marker
    painter.setBrush(QColor.fromRgba(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.setPen(pen(QColor.fromRgba(outline), 1.3) if outline else QPen(Qt.PenStyle.NoPen))


@lru_cache(maxsize=512)
def _stamp(marker: Marker, ratio: float) -> QImage:
    radius = marker[2]
    side = 2 * ceil((radius + 1) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _take_up(painter, marker)
        painter.drawEllipse(QPointF(side, side) / ratio / 2, radius, radius)
    return image
