"""The layout rules for the rest of a table: footnotes, comments, repeated headers and a second table."""

import re
from itertools import pairwise

import numpy as np

from mvlr_engine.reading.layout.shapes import COMMENT, ROWS_STUDIED, VALUES, Profile, Row, Shape, pattern, shape_of
from mvlr_engine.reading.texts import passing
from mvlr_engine.support.arrays import Indices

MOST_GAPS = 200

_REMARK = re.compile(r"[*†‡#©]|```|(?:notes?|sources?|quelle|fuente)\b.*:|n ?=|.*:$", re.IGNORECASE)


def footnotes(profile: Profile, body: Indices) -> Indices:
    """The rows at the end that are remarks. A row that merely has blanks is data."""
    end = len(body)
    for place in range(len(body) - 1, max(len(body) - ROWS_STUDIED, 0), -1):
        row = profile.row(body[place])
        if not _is_remark(profile, row, set_apart=row.number > profile.row(body[place - 1]).number + 1):
            break
        end = place
    return body[end:]


def _is_remark(profile: Profile, row: Row, set_apart: bool) -> bool:
    first = row.texts.index(row.filled[0]) if row.filled else 0
    narrow = not profile.is_wide(row) or len(row.filled) == 1
    if row.shapes[first] is Shape.TEXT and _REMARK.match(row.texts[first]) and (narrow or set_apart or row.misfits):
        return sum(bool(_REMARK.match(text)) for text in profile.texts_in(first, row.index)) < len(profile.sample) / 3
    if set_apart and not any(text and dense for text, dense in zip(row.texts, profile.dense, strict=True)):
        return True
    if row.fitting:
        return bool(row.misfits) and set_apart and narrow
    if Shape.TEXT not in row.shapes or _resembles_data(profile, row):
        return False
    if not any(usual in VALUES for usual in profile.expected):
        return set_apart and narrow and profile.width > 1
    prose = any(len(text.split()) > 3 for text in row.filled)
    return set_apart or prose or row.misfits > 1 or (narrow and profile.width > 1)


def _resembles_data(profile: Profile, row: Row) -> bool:
    """Whether it has a level of its column, or the next in a series of labels such as P23, P24."""
    words = [at for at, usual in enumerate(profile.expected) if row.texts[at] and usual is Shape.TEXT]
    return any(pattern(row.texts[at]) in map(pattern, profile.texts_in(at, row.index)) for at in words)


def comments(profile: Profile, body: Indices) -> Indices:
    """Lines that begin with # or %, where the first column holds numbers or dates."""
    first = next(iter(profile.grid.columns.values()))
    marked = first.texts if profile.expected[0] in VALUES else ()
    begins = passing(marked, lambda text: text.startswith(COMMENT), f"^[{''.join(COMMENT)}]")
    codes = [code for code in np.flatnonzero(begins).tolist() if shape_of(marked[code]) is Shape.TEXT]
    return body[first.holding(codes)[body]] if codes else body[:0]


def repeated_headers(profile: Profile, header: Row) -> Indices:
    """Copies of the header, as joining files leaves them."""
    first, *others = (cells for cells, name in zip(profile.grid.columns.values(), header.texts, strict=True) if name)
    copies = np.flatnonzero(first.same_as(header.index))
    copies = copies[copies > header.index]
    for cells in others if len(copies) else ():
        copies = copies[cells.same_as(header.index)[copies]]
    return copies


def second_table(profile: Profile, body: Indices) -> Indices:
    """The rows from a blank line on, if a new header follows it."""
    numbers = profile.grid.row_numbers
    if not len(body) or numbers[body[-1]] - numbers[body[0]] < len(body):
        return body[:0]
    valued = sum(usual in VALUES for usual in profile.expected)
    for gap in np.flatnonzero(np.diff(numbers[body]) > 1)[:MOST_GAPS] + 1:
        rows = [profile.row(index) for index in body[gap : gap + 3]]
        for row, after in pairwise(rows):
            if row.fitting:
                break
            names = row.words >= min(2, valued) and row.words > 0 and len(row.filled) > 1
            if names and Shape.NUMBER in after.shapes and not _resembles_data(profile, row):
                return body[gap:]
    return body[:0]
