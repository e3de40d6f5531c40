"""The layout rules for the top of a table: titles, the header, group names above it and units below it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from mvlr_engine.reading.layout.shapes import ROWS_STUDIED, VALUES, Profile, Row, Shape
from mvlr_engine.reading.typing.numbers import CURRENCIES, MEASURES
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Refusal

YEARS = range(1800, 2201)

_UNIT = re.compile(
    rf"[(\[].*[)\]]|(?:in )?(?:{MEASURES}|{CURRENCIES}|[%‰#°-]|(?i:units?|years?|days?|hours?|counts?|percent))"
    r"|\S{1,8}/\S{1,8}|(?i:[dmy]{2,4}[-/.][dmy]{2}[-/.][dmy]{2,4})"
)


@dataclass
class Top:
    header: Row | None = None
    groups: Row | None = None
    """Names that span several columns, above the header."""
    below: list[Row] = field(default_factory=list)
    """Units or descriptions, between the header and the data."""
    start: int = 0
    """The index of the first row that is not a title."""
    doubtful: bool = False
    """Whether the header could as well be data."""


def find_top(profile: Profile, rows: Indices, header_row: int | None) -> Top:
    if header_row:
        return _chosen(profile, rows, header_row)
    head = _head(profile, rows)
    top = _from_values(profile, head) or _from_widths(profile, head)
    if header_row == 0:
        return Top(start=top.start)
    return top


def _head(profile: Profile, rows: Indices) -> list[Row]:
    """The first rows, as far as a long run of data."""
    head: list[Row] = []
    run = 0
    for index in rows[: 10 * ROWS_STUDIED]:
        head.append(row := profile.row(index))
        run = run + 1 if row.is_data and profile.is_wide(row) else 0
        if run >= (12 if profile.width > 50 else 30) or (len(head) >= ROWS_STUDIED and profile.is_wide(row)):
            break
    return head


def _chosen(profile: Profile, rows: Indices, number: int) -> Top:
    place = int(profile.grid.row_numbers[rows].searchsorted(min(number, 2**31 - 1)))
    if place == len(rows) or profile.row(rows[place]).number != number:
        raise Refusal(f"Row {number:,} cannot be the header, because it is empty or outside the table.")
    automatic = find_top(profile, rows, None)
    if automatic.header and automatic.header.number == number:
        automatic.doubtful = False
        return automatic
    header, *after = map(profile.row, rows[place : place + 2])
    return Top(header, below=[row for row in after if is_units(row)], start=header.index)


def _from_values(profile: Profile, head: list[Row]) -> Top | None:
    """The header is the row of words above the numbers."""
    after = _end_of_preamble(profile, head)
    first = next((at for at in range(after, len(head)) if head[at].is_data and profile.is_wide(head[at])), None)
    if first is None:
        return None
    above, data = head[:first], head[first]
    named = [at for at, row in enumerate(above) if profile.is_names(row)]
    if _is_numeric_header(profile, head[first:]) and (not named or len(above[named[-1]].filled) < len(data.filled)):
        return Top(data, start=data.index, doubtful=not _are_years(data, profile))
    if not named:
        wide = [row for row in above if len(row.filled) >= profile.width]
        wide += [row for row in above[-1:] if row.misfits > 1 and row.number == data.number - 1]
        if data.misfits or wide:
            header = data if data.misfits else wide[-1]
            return Top(header, start=header.index, doubtful=header is data)
        # A row that is nearly empty but has a value in its place is data too.
        while first and head[first - 1].is_data and head[first - 1].number == head[first].number - 1:
            first -= 1
        return Top(start=head[first].index)

    last = at = named[-1]
    while at - 1 in named and _explains(above[at], above[at - 1], profile):
        at -= 1
    top = Top(above[at], start=above[at].index)
    # One word among the numbers of a row is a slip in the data, and does not make it a second header.
    top.below = [row for row in above[at + 1 : last + 1] if row.words > 1 or is_units(row)]
    top.below += [row for row in head[last + 1 : last + 2] if is_units(row)]
    if at and _are_groups(above[at - 1], above[at]):
        top.groups, top.start = above[at - 1], above[at - 1].index
    return top


def _end_of_preamble(profile: Profile, head: list[Row]) -> int:
    """Details such as "Samples, 20" above the header look like data. Return the place of the header after them."""
    end = widest = 0
    for at, row in enumerate(head):
        if at and profile.is_names(row):
            set_apart = widest <= 2 and row.number > head[at - 1].number + 1 and 2 * at < len(head)
            repeated = any(row.texts == other.texts for other in head[:at])
            full_data = any(other.is_data and len(other.filled) >= profile.width for other in head[:at])
            if (set_apart and not repeated) or (len(row.filled) > widest and not full_data):
                end = at
        widest = max(widest, len(row.filled))
    return end


def _explains(lower: Row, upper: Row, profile: Profile) -> bool:
    """Of two rows of words, whether the upper is the header and the lower only says more about it."""
    if upper.number != lower.number - 1 and not is_units(lower):
        return False
    complete = all(name or not text for name, text in zip(upper.texts[1:], lower.texts[1:], strict=True))
    if is_units(lower):
        return complete or len(upper.filled) >= len(lower.filled)
    distinct = len(set(upper.filled)) == len(upper.filled) >= len(lower.filled)
    return complete and distinct and profile.width > 1 and not upper.fitting and not upper.filled[0].endswith(":")


def is_units(row: Row) -> bool:
    texts = [text for text in row.filled if text != "-"]
    return row.misfits > row.fitting == 0 and 2 * sum(bool(_UNIT.fullmatch(text)) for text in texts) > len(texts)


def _are_groups(upper: Row, header: Row) -> bool:
    """Group names are joined to the header only where it needs them to tell its columns apart."""
    if upper.number != header.number - 1 or not any(upper.texts[1:]):
        return False
    fills_gap = len(upper.filled) > 1 and any(a and not b for a, b in zip(upper.texts, header.texts, strict=True))
    return fills_gap or len(set(header.filled)) < len(header.filled)


def joined_names(groups: Row, header: Row) -> list[str]:
    names, group = [], ""
    for above, name in zip(groups.texts, header.texts, strict=True):
        group = above or (group if name else "")
        names.append(f"{group} {name}")
        group = group if name else ""
    return names


def _whole_numbers(row: Row, profile: Profile) -> list[int | None]:
    cells = zip(row.texts, row.shapes, profile.expected, strict=True)
    return [
        int(text) if re.fullmatch("[0-9]{1,9}", text) else None
        for text, shape, usual in cells
        if usual in VALUES and shape is Shape.NUMBER
    ]


def _are_years(row: Row, profile: Profile) -> bool:
    numbers = _whole_numbers(row, profile)
    return bool(numbers) and len(set(numbers)) == len(numbers) and all(n and n in YEARS for n in numbers)


def _is_numeric_header(profile: Profile, rows: list[Row]) -> bool:
    """Years, or even steps such as wavelengths, over rows that hold nothing of the kind."""
    first, *rest = rows
    if not rest:
        return False
    numbers = _whole_numbers(first, profile)
    below = [number for row in rest for number in _whole_numbers(row, profile)]
    if _are_years(first, profile):
        return 2 * sum(number is not None and number in YEARS for number in below) < len(below)
    whole = [number for number in numbers if number is not None]
    steps = {later - earlier for earlier, later in pairwise(whole)}
    even = len(whole) == len(numbers) >= 3 and len(steps) == 1 and min(steps) > 0
    return even and 4 * below.count(None) > 3 * len(below)


def _from_widths(profile: Profile, head: list[Row]) -> Top:
    """With no numbers to go by, the header is the first row that spans the table."""
    [(usual, _)] = Counter(len(row.filled) for row in reversed(head)).most_common(1)
    header = next(row for row in head if len(row.filled) >= usual or profile.is_wide(row))
    return Top(header, start=header.index)
