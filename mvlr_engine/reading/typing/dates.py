"""Dates as people write them."""

import math
import re
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.dataset import SECONDS_PER_DAY, to_days
from mvlr_engine.support.arrays import Floats

FIRST_SHORT_YEAR = 1950

_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?", re.ASCII)
_TIME = re.compile(
    r"(?:t|,? +)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|([-+]\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?,? +")
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})\.?")
_DAY, _NAME, _YEAR = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?", r"(?P<month>[^\W\d_]{3,10})\.?", r"(?P<year>\d{4}|\d\d)"
_UNAMBIGUOUS = [
    re.compile(form)
    for form in (
        rf"{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME},?[-/ ](?P<year>\d{{4}})",
        r"(?P<year>(?:1[5-9]|20)\d\d)[-/m](?P<month>\d\d)",
        r"(?P<month>\d{1,2})[-/](?P<year>(?:1[5-9]|20)\d\d)",
        r"(?P<year>\d{4})[年년] ?(?P<month>\d{1,2})[月월] ?(?P<day>\d{1,2})[日일]",
    )
]


class Date(NamedTuple):
    """A text's days since 1970 in each order of day, month and year; NaN where it is not a date in that order."""

    day_first: float
    month_first: float
    year_first: float
    short_year: bool = False
    ordered: bool = False
    """Whether the order matters to its form."""
    offset: float = math.nan
    """How far its clock is ahead of UTC, in days, if it says."""


def days_of(moments: NDArray[np.datetime64]) -> Floats:
    days: Floats = (moments - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    return days


def parse_date(text: str) -> Date | None:
    if ISO.fullmatch(text):
        try:
            days = to_days(datetime.fromisoformat(text))
        except ValueError:
            return None
        return Date(days, days, days)
    if not 6 <= len(text) <= 60:
        return None
    text, time, offset = _plain(text), 0.0, math.nan
    if clock := _TIME.search(text):
        text, (time, offset) = text[: clock.start()], _time_and_offset(clock)
    date = _calendar_date(text)
    if date is None or math.isnan(time) or all(map(math.isnan, date[:3])):
        return None
    return Date(date.day_first + time, date.month_first + time, date.year_first + time, *date[3:5], offset)


def _plain(text: str) -> str:
    return _WEEKDAY.sub("", " ".join(text.lower().split()))


def clock_in(text: str) -> re.Match[str] | None:
    """The time that ends the text. Its first groups are the hours, minutes, seconds, and the a or p of am or pm."""
    return _TIME.search(_plain(text))


def seconds_of_day(hours: Any, minutes: Any, seconds: Any, half: str | None = None) -> Any:
    hours = hours % 12 + (12 if half == "p" else 0) if half else hours
    return (hours * 60 + minutes) * 60 + seconds


def _calendar_date(text: str) -> Date | None:
    if match := _NUMERIC.fullmatch(text):
        first, separator, second, third = match.groups()
        if len(first) == 4:
            days = _days(first, second, third)
            return Date(days, days, days)
        short = len(third) < 4
        if short and separator != "/" and len(text) < 8:  # 1.2.10 numbers a section
            return None
        return Date(_days(third, second, first), _days(third, first, second), _days(first, second, third), short, True)
    for form in _UNAMBIGUOUS:
        if match := form.fullmatch(text):
            year, month = match.group("year", "month")
            days = _days(year, _MONTHS.get(month, month), match.groupdict().get("day") or "1")
            return Date(days, days, days, len(year) < 4)
    return None


def _days(year: str, month: str | int, day: str) -> float:
    full = FIRST_SHORT_YEAR + (int(year) - FIRST_SHORT_YEAR) % 100 if len(year) == 2 else int(year)
    try:
        return to_days(datetime(full, int(month), int(day))) if 1000 <= full < 3000 else math.nan
    except ValueError:
        return math.nan


def _time_and_offset(clock: re.Match[str]) -> tuple[float, float]:
    hours, minutes, seconds, zone_hours, zone_minutes = (
        float((part or "0").replace(",", ".")) for part in clock.group(1, 2, 3, 6, 7)
    )
    if hours > (12 if clock[4] else 24) or minutes > 59 or seconds >= 61:
        return math.nan, math.nan
    offset = (zone_hours + math.copysign(zone_minutes / 60, zone_hours)) / 24 if clock[5] else math.nan
    return seconds_of_day(hours, minutes, seconds, clock[4]) / SECONDS_PER_DAY, offset
