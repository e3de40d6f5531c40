"""Where an axis has its ticks, and what they say."""

import math
from typing import NamedTuple

import numpy as np

from mvlr_engine.dataset import SECONDS_PER_DAY, to_moment
from mvlr_engine.results.figure import Axis
from mvlr_engine.results.formatting import MINUS, PLAIN_RANGE
from mvlr_gui.plots.spans import Span

CALENDAR = Span(-719_162.0, 2_932_896.0)  # the years 1 to 9999
CLOCK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
DAY_STEPS = (1, 2, 7, 14)
MONTH_STEPS = (1, 2, 3, 6)
DAYS_PER_MONTH = 30.44


class Tick(NamedTuple):
    value: float
    text: str


def ticks(axis: Axis, span: Span, most: float, whole: bool = False) -> list[Tick]:
    """Round values in `span`, about `most` of them at most. With `whole`, never fractions."""
    least_step = span.length / max(most, 1.0)
    if axis.categories:
        places = _multiples(span, math.ceil(least_step))
        return [Tick(place, axis.categories[round(place)]) for place in places if 0 <= place < len(axis.categories)]
    if axis.dates:
        return _date_ticks(Span(max(span.low, CALENDAR.low), min(span.high, CALENDAR.high)), least_step)
    step = _round_step(least_step)
    while len(_multiples(span, step)) < 2 <= most:  # one tick gives no scale
        step = _round_step(step * 0.39)
    step = max(step, 1.0) if whole else step
    values = _multiples(span, step)
    largest = max(map(abs, values), default=0.0)
    return [Tick(value, _number_text(value, step, largest)) for value in values]


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def _multiples(span: Span, step: float) -> list[float]:
    return [count * step for count in range(math.ceil(span.low / step), math.floor(span.high / step) + 1)]


def _number_text(value: float, step: float, largest: float) -> str:
    """Just the digits that tell neighbours apart, in one notation along the whole axis."""
    if value == 0:
        return "0"
    last_digit, first_digit = (math.floor(math.log10(size) + 1e-9) for size in (step, largest))
    places = first_digit - last_digit
    if not PLAIN_RANGE[0] <= largest < PLAIN_RANGE[1] or (first_digit >= 8 and places <= 3):
        text = f"{value / 10.0**first_digit:.{places}f}e{first_digit}"
    else:
        text = f"{value:{',' if largest >= 10_000 else ''}.{max(0, -last_digit)}f}"
    return text.replace("-", MINUS)


def _date_ticks(span: Span, least_days: float) -> list[Tick]:
    if span.length <= 0:
        return []
    if seconds := next((step for step in CLOCK_STEPS_S if step >= least_days * SECONDS_PER_DAY), None):
        return _dated(_multiples(span, seconds / SECONDS_PER_DAY), "%H:%M:%S" if seconds < 60 else "%H:%M", "%d %b")
    if days := next((step for step in DAY_STEPS if step >= least_days), None):
        return _dated(_multiples(span, days), "%d %b", "%Y")
    least_months = least_days / DAYS_PER_MONTH
    months = next((step for step in MONTH_STEPS if step >= least_months), None)
    step = months or 12 * max(1, round(_round_step(least_months / 12)))
    first, last = (12 * moment.year + moment.month - 1 for moment in map(to_moment, span))
    since_1970 = np.array(_multiples(Span(first, last), step), np.int64) - 12 * 1970
    starts = since_1970.astype("datetime64[M]").astype("datetime64[D]").astype(float)
    return _dated(starts[starts >= span.low].tolist(), "%b %Y" if months else "%Y")


def _dated(values: list[float], pattern: str, period: str = "") -> list[Tick]:
    """The longer `period`, such as the year, is named only where it changes."""
    found, named = [], ""
    for value in values:
        moment = to_moment(value)
        text, now = moment.strftime(pattern), moment.strftime(period).lstrip("0")
        text = text if ":" in text else text.lstrip("0")
        if now != named:
            text = f"{now} {text}" if ":" in text else f"{text} {now}"
        found.append(Tick(value, text))
        named = now
    return found
