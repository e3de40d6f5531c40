"""pyqtgraph's axes, with our look and our way of writing numbers and dates."""

import math
from typing import NamedTuple

from pyqtgraph import AxisItem, DateAxisItem
from pyqtgraph.graphicsItems.DateAxisItem import (
    DAY_SPACING,
    HOUR_SPACING,
    MINUTE_SPACING,
    MONTH_SPACING,
    YEAR_SPACING,
    TickSpec,
    ZoomLevel,
    makeMStepper,
    makeSStepper,
    makeYStepper,
)
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPen

from mvlr_engine.formatting import MINUS, PLAIN_RANGE
from mvlr_engine.results.figure import Axis
from mvlr_gui.drawing.canvas import Canvas, pen
from mvlr_gui.drawing.spans import Span

MINUTE_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720]
EDGE = 3  # pixels at each end of an axis, where a label may be left out


class Tick(NamedTuple):
    value: float
    text: str


def axis_item(canvas: Canvas, vertical: bool, dates: bool) -> AxisItem:
    pens = {"pen": QPen(Qt.PenStyle.NoPen), "textPen": pen(canvas.colours.muted), "tickPen": pen(canvas.colours.border)}
    side = "left" if vertical else "bottom"
    item = DateAxisItem(side, utcOffset=0, **pens) if dates else AxisItem(side, **pens)
    item.autoSIPrefix = False
    item.setTickDensity(1.5)
    item.setStyle(tickFont=canvas.font, tickLength=0 if vertical else 4, tickTextOffset=6 if vertical else 0)
    item.setStyle(maxTickLevel=0, autoExpandTextSpace=False)
    if dates:
        item.fontMetrics, item.zoomLevels = QFontMetrics(canvas.font), CALENDAR
    return item


def ticks(item: AxisItem, axis: Axis, span: Span, length: float, pitch: float, whole: bool = False) -> list[Tick]:
    """Those of an axis `length` pixels long, at least `pitch` apart. With `whole`, never fractions."""
    if axis.dates:
        ((step, seconds),) = item.tickValues(span.low * DAY_SPACING, span.high * DAY_SPACING, length)
        found = map(Tick, (value / DAY_SPACING for value in seconds), item.tickStrings(seconds, 1, step))
        return [tick for tick in found if span.low <= tick.value]
    for fineness in (1, 3, 9):
        item.setTickSpacing()
        step = 1 if axis.categories else max(item.tickSpacing(*span, fineness * length)[0][0], whole)
        item.setTickSpacing(levels=[(step * math.ceil(pitch / length * (span.length / step)), 0)])
        values = [value for value in item.tickValues(*span, length)[0][1] if value <= span.high]
        if len(values) > 1:  # one tick gives no scale
            break
    if len(values) < 2 and not axis.categories:
        step, values = _two_far_apart(span, length, pitch, whole) or (step, values)
    if axis.categories:
        return [Tick(value, axis.categories[round(value)]) for value in values if 0 <= value < len(axis.categories)]
    largest = max(map(abs, values), default=0.0)
    return [Tick(value, _number_text(value, step, largest)) for value in values]


def _two_far_apart(span: Span, length: float, pitch: float, whole: bool) -> tuple[float, list[float]] | None:
    """The roundest two numbers that a short axis has room for, and the step that they are multiples of."""
    power, pixel = 10.0 ** math.floor(math.log10(span.length)), span.length / length
    low, high = span.low + EDGE * pixel, span.high - EDGE * pixel
    for step in (max(power * each, whole) for each in (1, 0.5, 0.2, 0.1)):
        ends = [math.ceil(low / step) * step, math.floor(high / step) * step]
        if ends[1] - ends[0] >= pitch * pixel:
            return step, ends
    return None


def _number_text(value: float, step: float, largest: float) -> str:
    """Just the digits that tell neighbours apart, in one notation along the whole axis."""
    if abs(value) < step / 2:
        return "0"
    last_digit, first_digit = (math.floor(math.log10(size) + 1e-9) for size in (step, largest))
    places = first_digit - last_digit
    if not PLAIN_RANGE[0] <= largest < PLAIN_RANGE[1] or (first_digit >= 8 and places <= 3):
        text = f"{value / 10.0**first_digit:.{places}f}e{first_digit}"
    else:
        text = f"{value:{',' if largest >= 10_000 else ''}.{max(0, -last_digit)}f}"
    return text.replace("-", MINUS)


def _next_month(seconds: float, months: int, first: bool) -> float:
    """Counted from a January, so that quarters are the calendar's and stay put during a pan."""
    step = makeYStepper(1)(seconds - 366 * DAY_SPACING, 1, first) if first else makeMStepper(1)(seconds, months, first)
    return float(step)


CALENDAR = {
    widest_step: ZoomLevel([TickSpec(unit, stepper, pattern, steps)], example)
    for widest_step, unit, stepper, steps, pattern, example in (
        (math.inf, YEAR_SPACING, makeYStepper(1), [1, 2, 5], "%Y", "000000"),
        (6 * MONTH_SPACING, MONTH_SPACING, _next_month, [1, 2, 3, 6], "%b %Y", "May 00000"),
        (14 * DAY_SPACING, DAY_SPACING, makeSStepper(DAY_SPACING), [1, 2, 7, 14], "%d %b %Y", "00 May 0000"),
        (12 * HOUR_SPACING, MINUTE_SPACING, makeSStepper(MINUTE_SPACING), MINUTE_STEPS, "%d %b %H:%M", "00 May 00:00"),
        (30, 1, makeSStepper(1), [1, 2, 5, 10, 15, 30], "%H:%M:%S", "00:00:00"),
    )
}
"""pyqtgraph's own levels can leave an axis with bare days or months, and no year."""
