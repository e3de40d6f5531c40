"""Contours and areas. They are painted as paths, beneath the scene's markers, and so stay sharp on paper."""

from dataclasses import dataclass

import numpy as np
from pyqtgraph import arrayToQPath, isocurve
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath

from mvlr_engine.results.figure import ALERT, Area, Contours, Panel, Points
from mvlr_engine.support.arrays import Floats
from mvlr_gui.drawing.canvas import CENTRE, Canvas, pen
from mvlr_gui.drawing.colours import faded
from mvlr_gui.drawing.spans import Frame

HATCH_PITCH = 7
SHADE, AREA_SHADE = 0.06, 0.2
CLEARANCE = 2.0  # lines of text, beyond which a label gains nothing from more room

Loops = list[Floats]
"""Closed curves, each an array of x and an array of y."""
Traces = dict[Contours | Area, list[Loops]]
"""For each level of each layer."""


def traced(panel: Panel) -> Traces:
    return {
        layer: [_loops(layer, level) for level in (layer.levels if isinstance(layer, Contours) else [0])]
        for layer in panel.layers
        if isinstance(layer, Contours | Area)
    }


def _loops(layer: Contours | Area, level: float) -> Loops:
    """Around all that is above the level. A low border closes each curve out of sight, so that it can be filled."""
    heights = np.nan_to_num(layer.values - level, nan=-1e300)
    if (heights < 0).all():
        return []
    bordered = np.pad(np.pad(heights, 1, "edge"), 1, constant_values=-1e300)
    origin, step = np.array([[layer.x[0], layer.y[0]], [layer.x[1] - layer.x[0], layer.y[1] - layer.y[0]]])
    return [(origin + (np.array([*loop, loop[0]]) - 2.5) * step).T for loop in isocurve(bordered, 0, connected=True)]


def _path(curves: Loops) -> QPainterPath:
    path = QPainterPath()
    for x, y in curves:
        path.addPath(arrayToQPath(x, y, connect="finite"))
    return path


@dataclass(frozen=True)
class Map:
    canvas: Canvas
    frame: Frame
    panel: Panel
    traces: Traces

    def paint(self) -> None:
        """Only a zoom needs the clip, which some readers of SVG ignore."""
        painter, colours = self.canvas.painter, self.canvas.colours
        if not self.traces:
            return
        painter.save()
        painter.setClipRect(self.frame.area, Qt.ClipOperation.IntersectClip)
        for layer, levels in self.traces.items():
            colour = colours.of(layer.colour)
            for loops in filter(None, levels):
                edges = [self._on_page(layer, loop, np.nan) for loop in loops]
                outlines = [self._on_page(layer, loop) for loop in loops]
                if isinstance(layer, Area) and layer.hatched:
                    painter.fillPath(_path(outlines), faded(colours.surface, 0.7))
                    painter.strokePath(_path(edges), pen(faded(colour, 0.6)))
                    painter.strokePath(self._hatching(outlines), pen(faded(colour, 0.35), 0.8))
                elif isinstance(layer, Area):
                    painter.fillPath(_path(outlines), faded(colour, AREA_SHADE))
                elif layer.shaded:
                    painter.fillPath(_path(outlines), faded(colour, SHADE))
                    painter.strokePath(_path(edges), pen(faded(colour, 0.7)))
                else:
                    painter.strokePath(_path(edges), pen(colour, 1.6, dashed=layer.colour == ALERT))
        painter.restore()
        self.canvas.rounded(self.frame.area, 0, None, pen(colours.border))

    def _on_page(self, layer: Contours | Area, loop: Floats, beyond: float = 0) -> Floats:
        """What lies beyond the grid is brought to its edge, or with NaN left out."""
        x, y = loop[0].clip(layer.x[0], layer.x[-1]), loop[1].clip(layer.y[0], layer.y[-1])
        moved = np.abs(x - loop[0]) / np.ptp(layer.x) + np.abs(y - loop[1]) / np.ptp(layer.y) > 1e-6
        gaps = np.where(moved, beyond, 0)
        return np.array([self.frame.x(x) + gaps, self.frame.y(y) + gaps])

    def _hatching(self, outlines: Loops) -> QPainterPath:
        """Each diagonal, from where it enters the outlines to where it leaves."""
        area, path = self.frame.area, QPainterPath()
        starts, ends = (np.hstack([each[:, part] for each in outlines]) for part in (slice(-1), slice(1, None)))
        first, last = starts.sum(axis=0), ends.sum(axis=0)
        for diagonal in np.arange(area.left() + area.top(), area.right() + area.bottom(), HATCH_PITCH):
            crosses = (first < diagonal) != (last < diagonal)
            shares = (diagonal - first[crosses]) / (last - first)[crosses]
            for left, right in np.sort(starts[0, crosses] + shares * (ends - starts)[0, crosses]).reshape(-1, 2):
                path.moveTo(left, diagonal - left)
                path.lineTo(right, diagonal - right)
        return path

    def label(self) -> None:
        """Limits first. Each stretch of a curve has its label where it covers least, if there is room at all."""
        marks = [layer for layer in self.panel.layers if isinstance(layer, Points) and len(layer.x) < 100]
        dots = [self.frame.point(x, y) for layer in marks for x, y in zip(layer.x, layer.y, strict=True)]
        taken = [QRectF(dot.x() - 3, dot.y() - 3, 6, 6) for dot in dots]
        for layer, levels in reversed(self.traces.items()):
            if isinstance(layer, Contours):
                for text, loops in zip(layer.labels, levels, strict=True):
                    for loop in loops:
                        self._label(layer, text, loop, taken)

    def _label(self, layer: Contours, text: str, loop: Floats, taken: list[QRectF]) -> None:
        canvas, area, line = self.canvas, self.frame.area, self.canvas.line_height
        width = min(canvas.width(text), area.width() / 2) + 4
        x, y = self.frame.x(loop[0]), self.frame.y(loop[1])
        off_x, off_y = np.abs(x - area.center().x()), np.abs(y - area.center().y())
        on_view = (off_x <= area.width() / 2) & (off_y <= area.height() / 2)
        fits = (off_x < (area.width() - width) / 2) & (off_y < (area.height() - line) / 2)
        stretches = np.cumsum(~on_view)
        stretches[stretches == stretches[-1]] = 0  # the loop's end joins its start
        for stretch in np.unique(stretches[fits]):
            at = np.flatnonzero(fits & (stretches == stretch))
            if max(np.ptp(x[at]) / width, np.ptp(y[at]) / line) < 1.2:  # the label would hide it
                continue
            room = np.full(len(at), CLEARANCE * line)
            for box in taken:
                across = np.abs(x[at] - box.center().x()) - (box.width() + width) / 2
                room = room.clip(max=np.maximum(across, np.abs(y[at] - box.center().y()) - (box.height() + line) / 2))
            outward = np.hypot(off_x[at] / area.width(), off_y[at] / area.height())
            best = int(np.argmax(np.where(room > 0, room / line - 4 * outward, -np.inf)))
            if room[best] > 0:
                taken.append(box := QRectF(x[at[best]] - width / 2, y[at[best]] - line / 2, width, line))
                canvas.rounded(box.adjusted(0, 1, 0, -1), 3, faded(canvas.colours.surface, 0.85))
                colour = canvas.colours.text if layer.shaded else canvas.colours.of(layer.colour)
                canvas.text(text, box.center().x(), box.center().y(), CENTRE, room=width - 4, colour=colour)
