"""Painting each kind of layer in its frame."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from mvlr_engine.arrays import Floats, Indices
from mvlr_engine.memo import kept
from mvlr_engine.results.figure import ALERT, Band, Bars, Guide, Intervals, Line, Panel, Points
from mvlr_gui.colours import Colours
from mvlr_gui.plots.canvas import Canvas, faded, path, pen
from mvlr_gui.plots.sketch import Sketch
from mvlr_gui.plots.spans import Frame
from mvlr_gui.plots.thinning import INKS, SHADES, Cloud, Density, inks

MOST_JOINED = 400
MOST_RINGS = 100
LARGEST_RADIUS = 11.0
FAINTEST_SHADE = 0.22
JAGGED = 4
"""A line that climbs and falls this many times its frame's size is too slow to draw as one smooth path."""


def paint_layers(canvas: Canvas, frame: Frame, panel: Panel, sketch: Sketch) -> None:
    layers = list(panel.layers)
    if any(cloud.density for cloud in sketch.clouds.values()):  # which would hide a guide beneath it
        layers.sort(key=lambda layer: isinstance(layer, Guide))
    for layer in layers:
        # A marker at the very edge of the range spills over the frame rather than being halved.
        spill = 4 if isinstance(layer, Points) else 0
        with canvas.clipped(frame.area.adjusted(-spill, -spill, spill, spill)):
            match layer:
                case Points():
                    _points(canvas, frame, layer, sketch.clouds[layer])
                case Line():
                    _curve(
                        canvas, frame, *sketch.curves[layer][0], pen(canvas.colours.of(layer.colour), 1.7, layer.dashed)
                    )
                case Band():
                    _band(canvas, frame, layer, sketch.curves[layer])
                case Bars():
                    _bars(canvas, frame, layer)
                case Intervals():
                    _intervals(canvas, frame, layer)
                case Guide():
                    place = frame.x(layer.value) if layer.vertical else frame.y(layer.value)
                    stroke = pen(faded(canvas.colours.of(layer.colour), 0.6), 1, layer.dashed)
                    canvas.rules(frame.area, [place] if np.isfinite(place) else [], layer.vertical, stroke)
    for layer, selected in sketch.selected.items():
        if isinstance(layer, Points):
            with canvas.clipped(frame.area.adjusted(-6, -6, 6, 6)):
                _selected(canvas, frame, layer, selected, sketch.clouds[layer])


def bar_rect(frame: Frame, bars: Bars, index: int) -> QRectF:
    x, half = bars.x[index], bars.width / 2
    return QRectF(frame.point(x - half, 0.0), frame.point(x + half, bars.heights[index])).normalized()


def interval_pixels(frame: Frame, intervals: Intervals, values: Floats) -> tuple[Floats, Floats]:
    x, y = (values, intervals.places) if intervals.horizontal else (intervals.places, values)
    return frame.x(x), frame.y(y)


def _radii(frame: Frame, points: Points, indices: Indices, cloud: Cloud) -> Floats:
    """Markers shrink as they crowd."""
    room = frame.area.width() * frame.area.height() / max(len(cloud.markers), 1)
    radius = 2.2 if cloud.density else min(max(np.sqrt(room) / 8, 2.0), 3.4)
    if points.sizes is None:
        return np.full(len(indices), round(radius * 5) / 5)
    areas = np.nan_to_num(points.sizes[indices]).clip(0, 1) * (LARGEST_RADIUS**2 - 4) + 4
    rounded: Floats = np.round(np.sqrt(areas) * 2) / 2
    return rounded


def _points(canvas: Canvas, frame: Frame, points: Points, cloud: Cloud) -> None:
    shown = cloud.markers
    if cloud.density:
        _density(canvas, frame, cloud.density, selected=False)
    elif points.joined and len(shown) and shown[-1] - shown[0] < MOST_JOINED:
        run = slice(max(shown[0] - 1, 0), shown[-1] + 2)
        x, y = frame.x(points.x[run]), frame.y(points.y[run])
        canvas.segments(x[:-1], y[:-1], x[1:], y[1:], pen(faded(canvas.colours.of(points.colour), 0.35)))
    opacity = 0.85 if len(shown) < 300 and points.sizes is None else 0.65
    colours = _ink_colours(canvas.colours, opacity)
    looks = zip(inks(points, shown).tolist(), _radii(frame, points, shown, cloud).tolist(), strict=True)
    markers = [(0, colours[ink], radius) if points.hollow else (colours[ink], 0, radius) for ink, radius in looks]
    canvas.markers(frame.x(points.x[shown]), frame.y(points.y[shown]), markers)


def _selected(canvas: Canvas, frame: Frame, points: Points, selected: Cloud, cloud: Cloud) -> None:
    if selected.density:
        _density(canvas, frame, selected.density, selected=True)
    shown, colour = selected.markers, QColor(canvas.colours.highlight).rgba()
    x, y, radii = frame.x(points.x[shown]), frame.y(points.y[shown]), _radii(frame, points, shown, cloud).tolist()
    if len(shown) > MOST_RINGS:  # which would merge into a blot, so each has a dark edge instead
        edge = QColor(canvas.colours.highlight).darker(150).rgba()
        canvas.markers(x, y, [(colour, edge, radius + 0.8) for radius in radii])
        return
    canvas.markers(x, y, [(0, colour, radius + 2.2) for radius in radii])
    if not points.hollow:
        canvas.markers(x, y, [(colour, 0, radius) for radius in radii])


def _density(canvas: Canvas, frame: Frame, density: Density, selected: bool) -> None:
    """The image keeps to its own window, so that it follows a zoom until the next one is ready."""
    image, window = _image(density, canvas.colours, selected), density.window
    x, y = frame.window
    shown = QRectF(frame.point(window.x.low, window.y.low), frame.point(window.x.high, window.y.high)).normalized()
    if max(window.x.length / x.length, window.y.length / y.length) < 100:
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        canvas.painter.drawImage(shown, image if frame.downward else image.flipped())
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


@kept
def _image(density: Density, colours: Colours, selected: bool) -> QImage:
    height, width = density.pixels.shape
    pixels = density.pixels.tobytes()
    image = QImage(pixels, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(_shade_table(colours, selected))
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(maxsize=8)
def _shade_table(colours: Colours, selected: bool) -> list[int]:
    opacities = [0.0, *np.linspace(0.0, 1.0, SHADES - 1) ** 1.5 * (1 - FAINTEST_SHADE) + FAINTEST_SHADE]
    hues = [QColor(colours.highlight) if selected else colours.of(ink + ALERT) for ink in range(INKS)]
    return [faded(hue, opacity).rgba() for hue in hues for opacity in opacities]


@lru_cache(maxsize=8)
def _ink_colours(colours: Colours, opacity: float) -> list[int]:
    return [faded(colours.of(ink + ALERT), opacity).rgba() for ink in range(INKS)]


def _is_jagged(frame: Frame, y: Floats) -> bool:
    return len(y) > 200 and bool(np.nansum(np.abs(np.diff(y))) > JAGGED * (frame.area.width() + frame.area.height()))


def _curve(canvas: Canvas, frame: Frame, x: Floats, y: Floats, stroke: QPen) -> None:
    x, y = frame.x(x), frame.y(y)
    if not _is_jagged(frame, y):
        canvas.painter.strokePath(path(x, y), stroke)
        return
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(x) < frame.area.width() or not canvas.on_screen)
    canvas.segments(x[:-1], y[:-1], x[1:], y[1:], pen(stroke.color()))


def _band(canvas: Canvas, frame: Frame, band: Band, edges: list[tuple[Floats, Floats]]) -> None:
    (x_low, low), (x_high, high) = edges
    x, y = frame.x(np.concatenate((x_low, x_high[::-1]))), frame.y(np.concatenate((low, high[::-1])))
    defined = np.isfinite(x + y)
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, not _is_jagged(frame, y))
    canvas.painter.fillPath(path(x[defined], y[defined]), faded(canvas.colours.of(band.colour), 0.17))


def _bars(canvas: Canvas, frame: Frame, bars: Bars) -> None:
    colour = faded(canvas.colours.of(bars.colour), 0.75)
    for index in np.flatnonzero(np.isfinite(bars.x + bars.heights)).tolist():
        rect = bar_rect(frame, bars, index)
        gap = 0.5 if rect.width() > 4 else min(rect.width() - 1, 0) / 2
        canvas.painter.fillRect(rect.adjusted(gap, 0, -gap, 0), colour)


def _intervals(canvas: Canvas, frame: Frame, intervals: Intervals) -> None:
    colour = canvas.colours.of(intervals.colour)
    low, high = (interval_pixels(frame, intervals, values) for values in (intervals.low, intervals.high))
    canvas.segments(*low, *high, pen(colour, 1.8))
    x, y = interval_pixels(frame, intervals, intervals.centres)
    defined = np.isfinite(x + y)
    canvas.markers(x[defined], y[defined], [(colour.rgba(), 0, 3.6)] * np.count_nonzero(defined))
