"""Numbers as people write them."""

import math
import re
import unicodedata
from typing import NamedTuple

CURRENCIES = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₱₦]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
_MEASURE = (
    r"[kmμµnc]?[gmlL]|[mμµn]?s|sec|min|h|hrs?|yrs?|[kM]?Wh?|[kMh]?Pa|[kMG]?Hz|[mμµ]?mol|[mμµn]M|mV|mA|kJ|kN|k?cal"
    r"|m?bar|psi|mmHg|lbs?|oz|ft|in|mi|ha|mph|ppm|ppb|rpm|bpm|dB|°[CF]?"
)
MEASURES = rf"(?:{_MEASURE})[23²³]?(?:/\w{{1,4}})*"
CLOCK = ":"

# 26:30:00, 59:30, or as OpenDocument has it, PT26H30M00S.
_CLOCK = re.compile(r"([-+]?)(?:PT)?(?:([0-9]{1,9})[:H](?=[0-5][0-9][:M]))?([0-9]{1,4})[:M]([0-5][0-9])([.,][0-9]+)?S?")
_FLAG = "[bcdefnpruz]{1,2}"
_NUMBER = re.compile(
    rf"""'?(?P<sign>[-+])?\ ?(?P<before>{CURRENCIES})?\ ?(?P<late_sign>[-+])?(?P<bracket>\()?
    \ ?(?P<inside>{CURRENCIES})?\ ?(?P<digits>[0-9][0-9.,'\ ]*(?<=[0-9.])|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+)?
    (?P<trailing>-)?(?P<unit>\ ?(?:%|{CURRENCIES}|{MEASURES})|\ [^\W\d_]{{2,12}}|\ {_FLAG})?(?(bracket)\))
    (?P<after>\ ?(?:%|{CURRENCIES}))?""",
    re.VERBOSE,
)
_PLAIN = re.compile(r"-?(?:[0-9]+|(?:0|[0-9]{4,})([.,])[0-9]+|[0-9]+([.,])(?:[0-9]{1,2}|[0-9]{4,}))")
_DIGITS = {
    mark: re.compile(
        # The second form of grouping is the Indian one: 12,34,567.
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{group}' ])[0-9]{{3}}(?:\2[0-9]{{3}})*|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"
        rf"(?:[{mark}]([0-9]*))?"
    )
    for mark, group in (".,", ",.")
}
_CURRENCY = re.compile(CURRENCIES)
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "‐": "-", "’": "'", "٫": ".", "\u200b": None, "\ufeff": None})


class Number(NamedTuple):
    """A text's value with each decimal mark; NaN where it is not a number with that mark."""

    with_point: float
    with_comma: float
    unit: str = ""


def is_currency(unit: str) -> bool:
    return _CURRENCY.fullmatch(unit) is not None


def is_flag(unit: str) -> bool:
    """A statistics office's remark on a number, such as p for provisional."""
    return re.fullmatch(_FLAG, unit) is not None


def parse_number(text: str) -> Number | None:
    if len(text) < 300 and (plain := _PLAIN.fullmatch(text)):
        value, mark = float(text.replace(",", ".")), plain[1] or plain[2]
        if not mark and len(text) > 15 and not text.endswith("00") and int(value) != int(text):
            return None  # a long serial number, whose last digits a double would lose
        return Number(math.nan if mark == "," else value, math.nan if mark == "." else value)
    if (CLOCK in text or text.startswith(("PT", "-PT"))) and (clock := _CLOCK.fullmatch(text.strip())):
        sign, hours, minutes, seconds, fraction = clock.groups("0")
        value = float(f"{sign}{(int(hours) * 60 + int(minutes)) * 60 + int(seconds)}.{fraction[1:]}")
        return Number(value, value, CLOCK)
    if not text.isascii():
        if re.search(r"[0-9][²³¹⁰-⁹½¼¾]", text):  # normalising would turn 10² into 102
            return None
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    match = _NUMBER.fullmatch(text.strip()) if len(text) < 400 else None
    if not match:
        return None
    signs = [sign for sign in match.group("sign", "late_sign", "bracket", "trailing") if sign]
    units = [unit.strip() for unit in match.group("before", "inside", "unit", "after") if unit]
    if len(signs) > 1 or len(units) > 1:
        return None
    sign = "" if signs in ([], ["+"]) else "-"
    unit = "".join(units)
    # Shifting the exponent gives the same double as a spreadsheet holds; dividing by 100 need not.
    exponent = int((match["exponent"] or "e0")[1:]) - (2 if unit == "%" else 0)
    point, comma = (_value(sign, match["digits"], exponent, mark) for mark in ".,")
    return None if math.isnan(point) and math.isnan(comma) else Number(point, comma, unit)


def _value(sign: str, digits: str, exponent: int, mark: str) -> float:
    match = _DIGITS[mark].fullmatch(digits)
    if not match or (mark == "," and "," in match[1]):
        return math.nan
    whole = match[1].replace(match[2] or ",", "")
    value = float(f"{sign}0{whole}.{match[3] or 0}e{exponent}")
    return value if math.isfinite(value) else math.nan
