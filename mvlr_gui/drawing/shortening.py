"""Cutting text to fit. A number is shown whole or not at all, since a part of one reads as another."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF

ELLIPSIS = "…"
LONGEST_TEXT = 3000
"""Qt lays out all of a text to show any of it, which takes about a second for each million characters."""
_NUMBER = re.compile(r"(?<![\w.])[-−]?\.?\d(?:[\d.,:-]|e[-−+]?\d){0,40}%?(?!\w)")
_ONLY_NUMBERS = re.compile(r"(?=.*\d)[-−+<>\d.,:%e ]{1,40}")


def is_numeric(text: str) -> bool:
    """A number, a bound such as '< .001', or a date."""
    return len(text) <= LONGEST_TEXT and _ONLY_NUMBERS.fullmatch(text) is not None


def shortened(text: str) -> str:
    """As much as Qt is ever given. The end is kept, since a sentence may go on after a huge name."""
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else cut(text[:LONGEST_TEXT] + text[-LONGEST_TEXT:], half, half - 1)


def cut(text: str, head: int, tail: int = 0) -> str:
    """At most so many characters from the start and from the end, around an ellipsis."""
    resume = len(text) - tail
    for number in _NUMBER.finditer(text):
        if number.start() < head < number.end():
            head = number.start()
        if number.start() < resume < number.end():
            resume = number.end()
    return text[:head] + ELLIPSIS + text[resume:]


def cut_to_width(text: str, metrics: QFontMetrics | QFontMetricsF, width: float, in_middle: bool) -> str:
    text = shortened(text)
    mode = Qt.TextElideMode.ElideMiddle if in_middle else Qt.TextElideMode.ElideRight
    shown = metrics.elidedText(text, mode, round(max(width, 0)))
    if shown in (text, ""):
        return shown
    head, _, tail = shown.rpartition(ELLIPSIS)
    return cut(text, len(head), len(tail))
