"""Reading many texts at once. $1,234.50 and $7,008.25 have one form, $0,000.00, and differ only in their digits.

The rules for a single text are asked what a form means, and its digits are then put in by arithmetic. Every text is
sorted by its form, so a late one that differs has its full say. Whatever is not plain is left to those rules.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.dataset import EPOCH, SECONDS_PER_DAY
from mvlr_engine.reading.background import paced, steps
from mvlr_engine.reading.texts import Packed, picked
from mvlr_engine.reading.typing.dates import ISO, Date, clock_in, seconds_of_day
from mvlr_engine.reading.typing.numbers import CLOCK, parse_number
from mvlr_engine.support.arrays import Floats, Indices, Mask

Octets = NDArray[np.uint8]
Readings = Iterator[tuple[Mask, Sequence[Any]]]
"""Some of a form's texts, and the fields of their Number or Date, each as an array or as one value for all."""

TEXTS_AT_ONCE = 1 << 16
FEWEST_ALIKE = 30
EXACT_DIGITS = 15
EXACT_YEARS = 280  # whose microseconds a double can count
ZERO = ord("0")


def read_all(
    texts: Sequence[str], codes: Indices, parse: Callable[[str], Any], read_form: Callable[[str, Octets], Readings]
) -> Iterator[tuple[Any, Sequence[Any]]]:
    """One code or many at a time, with what `parse` makes of their texts. Those that it cannot read are left out."""
    for start in steps(range(len(codes)), TEXTS_AT_ONCE):
        run = codes[start[0] : start[-1] + 1]
        some, left = picked(texts, run), np.ones(len(run), bool)
        if isinstance(some, Packed):
            for form, rows in _forms(some):
                for read, fields in read_form(form, some.take(rows).as_bytes()[0].reshape(len(rows), -1)):
                    left[rows[read]] = False
                    yield run[rows[read]], fields
        others = map(parse, paced(picked(some, np.flatnonzero(left))))
        yield from ((code, fields) for code, fields in zip(run[left].tolist(), others, strict=True) if fields)


def _forms(texts: Packed) -> Iterator[tuple[str, Indices]]:
    """The common forms, each with the places of its texts."""
    octets, bounds = texts.as_bytes()
    digits = octets - np.uint8(ZERO)
    forms, codes = Packed.of_bytes(octets - digits * (digits < 10), bounds).distinct()
    order, counts = np.argsort(codes.astype(np.uint16), kind="stable"), np.bincount(codes)
    ends = counts.cumsum()
    for code in np.flatnonzero(counts >= FEWEST_ALIKE).tolist():
        yield forms[code], order[ends[code] - counts[code] : ends[code]]


def _digit_places(form: str) -> list[int]:
    return [place for place, octet in enumerate(form.encode()) if octet == ZERO]


def _whole_numbers(octets: Octets, places: Sequence[int], sixes: Collection[int] = ()) -> Floats:
    """The number that the digits in these places spell, for each row. Those in `sixes` count to six, not ten."""
    numbers = np.zeros(len(octets))
    for place in places:
        numbers *= 6 if place in sixes else 10
        numbers += octets[:, place] - np.uint8(ZERO)
    return numbers


def numbers_of_form(form: str, octets: Octets) -> Readings:
    """Those whose value is their digits over a power of ten, which one division gives exactly."""
    if not 0 < len(places := _digit_places(form)) <= EXACT_DIGITS:
        return
    sixes = [place for place in places if place and octets[0, place - 1] == ord(CLOCK)]  # as in 1:30
    wholes, padded = _whole_numbers(octets, places, sixes), octets[:, places[0]] == ZERO
    plain = (octets[:, sixes] < ZERO + 6).all(axis=1)
    for first, rows in (("1", plain & ~padded), ("0", plain & padded)):  # 1,111 may be thousands, but 0,111 is not
        number = parse_number(example := form.replace("0", "1").replace("1", first, 1))
        if number and (number.unit == CLOCK) == bool(sixes) and all(number[:2]) and rows.any():
            [whole] = _whole_numbers(np.frombuffer(example.encode(), np.uint8)[None], places, sixes)
            point, comma = divisors = [_divisor(whole, value) for value in number[:2]]
            if all(divisors):
                yield rows, (wholes[rows] / point, wholes[rows] / comma, number.unit)


def _divisor(whole: float, value: float) -> float:
    """The signed power of ten that takes `whole` to `value`, or 0 if none does."""
    powers = (math.copysign(10**power, value) for power in range(EXACT_DIGITS + 3))
    return value if math.isnan(value) else next((power for power in powers if whole / power == value), 0)


def dates_of_form(parse: Callable[[str], Date | None], form: str, octets: Octets) -> Readings:
    """Those with a time of day. Without it they are few, and `parse` reads them."""
    clock, places = clock_in(form), _digit_places(form)
    if not clock or not clock[0].isascii() or clock[0].count("0") > EXACT_DIGITS + 4:
        return
    first, is_iso = clock.string.count("0", 0, clock.start()), ISO.fullmatch(form.replace("0", "1"))
    bounds = np.cumsum([first, *(part.count("0") for part in clock.groups("")[:3])])
    if is_iso:  # which is read to the microsecond
        bounds[3] = min(bounds[3], bounds[2] + 8)
    hours, minutes, ticks = (_whole_numbers(octets, places[bounds[at] : bounds[at + 1]]) for at in range(3))
    per_second = 10.0 ** max(bounds[3] - bounds[2] - 2, 0)
    plain = (hours < (13 if clock[4] else 24)) & (minutes < 60) & (ticks < 60 * per_second)
    if is_iso:
        plain &= np.abs(_whole_numbers(octets, places[:4]) - EPOCH.year) < EXACT_YEARS
    hours, minutes, ticks, undated = hours[plain], minutes[plain], ticks[plain], octets[plain]
    undated[:, places[first : bounds[3]]] = ZERO
    calendar, codes = Packed.of_bytes(undated, np.arange(len(undated) + 1) * octets.shape[1]).distinct()
    table = np.array([parse(text) or [np.nan] * len(Date._fields) for text in calendar]).reshape(-1, len(Date._fields))
    *orders, short, ordered, offset = table.T.take(codes, axis=1)
    if is_iso:
        per_day, time = SECONDS_PER_DAY * per_second, seconds_of_day(hours, minutes, 0) * per_second + ticks
        orders = [(np.floor(orders[0]) * per_day + time) / per_day] * 3
    else:
        time = seconds_of_day(hours, minutes, ticks / per_second, clock[4]) / SECONDS_PER_DAY
        orders = [np.floor(days) + time for days in orders]
    yield plain, (*orders, short, ordered, offset)
