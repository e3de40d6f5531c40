"""The top of a table. Its body is found first, from the kinds of its columns; each row above is then a title, the
header, group names over the header, or a row about the columns."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from mvlr_engine.reading.cells import CellGrid
from mvlr_engine.reading.layout.shapes import ROWS_STUDIED, VALUES, Profile, Row, Shape, pattern, shape_of
from mvlr_engine.reading.typing.numbers import CURRENCIES, MEASURES
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Refusal

YEARS = range(1800, 2201)
MOST_ROWS_ABOVE = 1_000

_UNIT = re.compile(
    rf"[(\[].*[)\]]|(?:in )?(?:{MEASURES}|{CURRENCIES}|[%‰#°-]|(?i:units?|years?|days?|hours?|counts?|percent))"
    r"|\S{1,8}/\S{1,8}|(?i:deg ?[cf]|avg|[dmy]{2,4}[-/.][dmy]{2}[-/.][dmy]{2,4})"
)


@dataclass
class Top:
    profile: Profile
    start: int
    """The index of the first row that is not a title."""
    header: Row | None = None
    doubtful: bool = False
    """Whether the header could as well be data."""
    groups: Row | None = None
    about: list[Row] = field(default_factory=list)
    """Units or descriptions, between the header and the data."""
    figures: list[Row] = field(default_factory=list)
    """Rows after those which have a label and numbers, and so could as well be data."""


def find_top(grid: CellGrid, rows: Indices, header_row: int | None) -> Top:
    narrow = _narrow_preamble(grid, rows)
    profile = Profile(grid, rows[narrow:])
    if set(profile.expected) == {Shape.TEXT} and Shape.TEXT not in (ending := Profile(grid, rows[-12:])).expected:
        profile = ending  # a preamble has outnumbered the values
    head = _head(profile, rows, narrow)
    body = _start_of_body(profile, head, narrow)
    if body > narrow + 1:  # what is above must not colour the kinds of the columns
        profile = Profile(grid, rows[body:])
        head = [profile.row(row.index) for row in head]
    top = _find_header(profile, head, body)
    if header_row == 0:
        return Top(profile, top.start)
    if header_row and not (top.header and top.header.number == header_row):
        place = int(grid.row_numbers[rows].searchsorted(min(header_row, 2**31 - 1)))
        if place == len(rows) or profile.row(rows[place]).number != header_row:
            raise Refusal(f"Row {header_row:,} cannot be the header, because it is empty or outside the table.")
        top = Top(profile, rows[place], profile.row(rows[place]))
    top.doubtful &= header_row is None
    between = [row for row in head[:body] if top.header and row.index > top.header.index]
    last = max((at + 1 for at, row in enumerate(between) if is_units(row) or _is_strange(row, head)), default=0)
    top.about = between[:last]
    top.figures = [row for row in between[last:] if last and row.is_labelled and not _has_level(row, head)]
    return top


def _narrow_preamble(grid: CellGrid, rows: Indices) -> int:
    """How many rows of one or two cells, such as “Samples, 20”, come before a wider table."""
    top = rows[:MOST_ROWS_ABOVE]
    wide = np.sum([~cells.take(top).blank() for cells in grid.columns.values()], axis=0) > 2
    count = int(np.argmax([*(wide[:-2] & wide[1:-1] & wide[2:]), False]))
    valued = [[shape_of(text) in VALUES for text in grid.texts(row) if text] or [False] for row in top[:count]]
    is_long_table = sum(map(any, valued)) > max(0.8 * count, len(rows) - count)
    return 0 if wide[0] or is_long_table or sum(row[0] for row in valued) > 1 + count / 4 else count


def _head(profile: Profile, rows: Indices, narrow: int) -> list[Row]:
    """The first rows, as far as a long run of data."""
    head, run = list(map(profile.row, rows[:narrow])), 0
    for index in rows[narrow:MOST_ROWS_ABOVE]:
        head.append(row := profile.row(index))
        run = run + 1 if row.is_data and profile.is_wide(row) and not row.is_labelled else 0
        if run >= (12 if profile.width > 50 else 30) or (len(head) > narrow + ROWS_STUDIED and len(row.filled) > 2):
            break
    return head


def _start_of_body(profile: Profile, head: list[Row], after: int) -> int:
    """The place of the first row that fits the columns, after any details that only seem to; -1 if there is none."""
    for at in range(after + 1, min(len(head), after + ROWS_STUDIED)):
        if profile.is_names(head[at]) and _follows_details(profile, head[after:], at - after):
            after = at
    fitting = [at for at in range(after, len(head)) if head[at].is_data and profile.is_wide(head[at])]
    return next((at for at in fitting if not head[at].is_labelled), fitting[0] if fitting else -1)


def _follows_details(profile: Profile, head: list[Row], at: int) -> bool:
    """Whether the values above this row of words are details, each with a key of its own, rather than data."""
    row, above = head[at], head[:at]
    valued = [other for other in above if other.is_data and profile.is_wide(other)]
    keys = {other.filled[0] for other in valued if other.starts_with_word}
    if len(keys) < len(valued) or any(row.texts == other.texts for other in above):
        return False
    widest = max(len(other.filled) for other in above)
    is_wider = len(row.filled) > widest and all(len(other.filled) < profile.width for other in valued)
    if is_wider or (widest <= 2 and row.number > above[-1].number + 1 and 2 * at < min(len(head), 30)):
        return True
    alike = all(other.fitting > len(set(other.filled[1:])) for other in valued)
    return 2 * at < len(head) and _is_strange(row, head) and (alike or not any(map(profile.is_names, above)))


def _find_header(profile: Profile, head: list[Row], body: int) -> Top:
    if body < 0:  # with no numbers to go by, it is the first row that spans the table
        [(usual, _)] = Counter(len(row.filled) for row in reversed(head)).most_common(1)
        header = next(row for row in head if len(row.filled) >= usual or profile.is_wide(row))
        return Top(profile, header.index, header)
    named = [at for at in range(body) if profile.is_names(head[at])]
    last = next((at for at in reversed(named) if not _has_level(head[at], head)), max(named, default=-1))
    first = next((at for at in range(last + 1, body) if head[at].is_data and profile.is_wide(head[at])), body)
    row = head[first]
    if _is_numeric_header(profile, head[first:]) and (last < 0 or len(head[last].filled) < len(row.filled)):
        return Top(profile, row.index, row, doubtful=not _are_years(row, profile))
    if last >= 0:
        at = _names_among(profile, head, last)
        groups = head[at - 1] if at and _are_groups(head[at - 1], head[at], profile) else None
        return Top(profile, (groups or head[at]).index, head[at], groups=groups)
    if row.misfits and not _has_level(row, head):
        return Top(profile, row.index, row, doubtful=True)
    wide = [other for other in head[:first] if len(other.filled) >= profile.width]
    wide += [other for other in head[:first][-1:] if other.misfits > 1 and other.number == row.number - 1]
    # A row that is nearly empty but has a value in its place is data too.
    while first and head[first - 1].is_data and head[first - 1].number == head[first].number - 1:
        first -= 1
    return Top(profile, wide[-1].index, wide[-1]) if wide else Top(profile, head[first].index)


def _names_among(profile: Profile, head: list[Row], last: int) -> int:
    """Of the rows that lead down to `last`, the first that names each column once; or else the fullest."""
    first = last
    while first and (head[first - 1].number + 1 == head[first].number or is_units(head[first])):
        above = head[first - 1]
        if len(above.filled) < profile.width - (not above.texts[0]) and above.fitting:
            break
        if above.texts[0] and not profile.is_wide(above):
            break
        first -= 1

    def merit(at: int) -> tuple[int, ...]:
        row = head[at]
        cells = list(zip(row.texts, head[at + 1].texts, profile.dense, profile.used, strict=True))[1:]
        spans = all(text if dense else used or below or not text for text, below, dense, used in cells)
        plain = len(set(row.filled)) == len(row.filled) and not row.fitting and not row.filled[0].endswith(":")
        # Two columns are spanned by any “Operator, Smith”, so there the last row of words is the header.
        order = at if profile.width <= 1 + _is_strange(row, head) else -at
        fullness = () if spans and plain else (not row.fitting, len(row.filled), len(set(row.filled)))
        return not is_units(row), spans and plain, *fullness, order

    return max((at for at in range(first, last + 1) if profile.is_names(head[at])), key=merit)


def _has_level(row: Row, head: list[Row]) -> bool:
    """Whether one of its words is in the same column of a row of data, or is there with another number."""
    words = [at for at, shape in enumerate(row.shapes) if shape is Shape.TEXT]
    data = [other for other in head if other.is_data and other is not row]
    if not row.texts[0] and all(other.texts[0] for other in data):
        return False  # a survey's second header lists the options, and has no ID
    pairs = ((other.texts[at], row.texts[at]) for other in data for at in words if other.shapes[at] is Shape.TEXT)
    return any(pattern(theirs) == pattern(own) for theirs, own in pairs)


def _is_strange(row: Row, head: list[Row]) -> bool:
    """Whether several of its cells are unlike their columns. One word among the numbers is a slip in the data."""
    data = [other for other in head if other.is_data]
    levels = [[other.texts[at] for other in data] for at, shape in enumerate(row.shapes) if shape is Shape.TEXT]
    repeating = sum(
        2 * len(set(texts)) <= len(texts) and shape_of(texts[-1]) is Shape.TEXT for texts in levels if texts
    )
    return (
        not row.is_data
        and row.words + repeating + (row.is_labelled and len(row.filled) == 1) > 1
        and not _has_level(row, head)
    )


def is_units(row: Row) -> bool:
    return row.misfits > row.fitting == 0 and are_units(row.filled)


def are_units(texts: list[str]) -> bool:
    return 2 * sum(bool(_UNIT.fullmatch(text)) for text in texts if text != "-") > len(texts) - texts.count("-")


def _are_groups(upper: Row, header: Row, profile: Profile) -> bool:
    """Group names are joined to the header only where they tell its columns apart, or fill its gaps."""
    if upper.number != header.number - 1 or not any(upper.texts[1:]) or upper.filled[0].endswith(":"):
        return False
    cells = zip(upper.texts, header.texts, profile.used, strict=True)
    fills_gap = len(upper.filled) > 1 and any(above and used and not name for above, name, used in cells)
    joined = {name for name, own in zip(joined_names(upper, header), header.texts, strict=True) if own}
    return fills_gap or len(set(header.filled)) < len(joined) == len(header.filled)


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
