"""Rows that sum up the others. A label alone never makes one: its numbers must agree."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mvlr_engine.reading.cells import Cells
from mvlr_engine.reading.layout.shapes import Profile, Row, Shape
from mvlr_engine.reading.texts import passing, picked
from mvlr_engine.reading.typing.numbers import parse_number
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.arrays import Floats, Indices

Labelled = list[tuple[Row, str]]

MOST_LABELLED = 1_000
MOST_SEARCHED = 10_000
MOST_COLUMNS_CHECKED = 8

_SUMS = (
    r"(?:sub-?)?tota(?:ls?|al|le|lt|ux)|sum|summe|summa|somme|somma|suma|soma|gesamt\w*|insgesamt|razem"
    r"|итого|всего|合計|合计|总计"
)
_STATISTICS: list[tuple[str, Callable[[Floats], Any]]] = [
    (
        r"averages?|avg|means?|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|среднее|平均",
        lambda values: values.mean(),
    ),
    (r"median[ae]?", np.median),
    (r"s\.?d|st(?:an)?d(?:ard)?\.? ?(?:dev\w*)?|st\.? ?dev", lambda values: [values.std(ddof=1), values.std()]),
    (r"sem?|st(?:an)?d(?:ard)?\.? ?err\w*", lambda values: values.std(ddof=1) / np.sqrt(len(values))),
    (r"var|variance", lambda values: [values.var(ddof=1), values.var()]),
    (r"%? ?(?:c\.?v|rsd) ?%?", lambda values: np.multiply([1, 100], values.std(ddof=1) / values.mean())),
    (r"range", np.ptp),
    (r"min|minimum", np.min),
    (r"max|maximum", np.max),
    (r"count|n", len),
]
_SUM_LABEL = re.compile(rf"(?<!\w)(?:{_SUMS})(?!\w)", re.IGNORECASE)
_STATISTIC_WORDS = "|".join(words for words, _ in _STATISTICS)
_STATISTIC_LABEL = re.compile(rf"(?:^|\s)({_STATISTIC_WORDS}):?$", re.IGNORECASE)
_LABEL_HINT = rf"(?i){_SUMS}|(^|\W)({_STATISTIC_WORDS})(\W|$)"
_OVERALL = re.compile(r"all|overall|all \w+|σ", re.IGNORECASE)


def find_totals(profile: Profile, body: Indices) -> tuple[Labelled, Labelled]:
    """The rows that sum up others, and those that only say that they do; each with its label."""
    of_groups, stale = _group_statistics(profile, body)
    if of_groups:
        body = body[~np.isin(body, [row.index for row, _ in of_groups + stale])]
    last = _closing_rows(profile, body)
    labelled = dict(_labelled(profile, body, _SUM_LABEL)) | {row.index: label for row, label in last}
    plain = body[~np.isin(body, list(labelled))] if labelled else body
    totals, doubted = [], []
    previous = -1
    for index, label in sorted(labelled.items()):
        row = profile.row(index)
        section = plain[plain.searchsorted(previous) : plain.searchsorted(index)]
        previous = index
        groups = [section, plain] if index in (*body[:1], *body[-12:]) else [section]
        if any(_sums_up(profile, row, label, rows) for rows in groups if len(rows) > 1):
            totals.append((row, label))
        elif row.fitting:
            doubted.append((row, label))
    if len(doubted) > len(totals):
        # A label such as "Total cholesterol" is an ordinary level, and a few of its rows add up by chance.
        doubted += [total for total in totals if total not in last]
        totals = [total for total in totals if total in last]
    if not last and len(plain) > 3 and _is_bare_sum(profile, row := profile.row(plain[-1]), plain[:-1]):
        totals.append((row, "Total"))
    return of_groups + totals, stale + doubted


def _closing_rows(profile: Profile, body: Indices) -> Labelled:
    """The run of labelled rows at the end. After two labels that we know, a few that we don't are suspect too."""
    rows = [profile.row(index) for index in body[:-12:-1]] if len(body) > 2 else []
    labels = [label if (label := _label(row)) and not _is_level(profile, row, label) else "" for row in rows]
    unknown = next((at for at, (a, b) in enumerate(pairwise(labels[:5])) if a and b), 0)
    run = rows[: [*labels, ""].index("", unknown)]
    return [(row, label or row.filled[0]) for row, label in zip(run, labels, strict=False) if row.filled]


def _group_statistics(profile: Profile, body: Indices) -> tuple[Labelled, Labelled]:
    """A Mean row or the like under each group. Such words are often levels, so every number must agree."""
    labelled = dict(_labelled(profile, body, _STATISTIC_LABEL))
    if len(labelled) < 2:
        return [], []
    plain = body[~np.isin(body, [*labelled, *dict(_labelled(profile, body, _SUM_LABEL))])]
    agreeing: Labelled = []
    others: Labelled = []
    start = end = 0
    for index, label in sorted(labelled.items()):
        if (above := int(plain.searchsorted(index))) > end:
            start, end = end, above
        row, statistic = profile.row(index), _statistic(_STATISTIC_LABEL.findall(label[:50])[0]) or np.mean
        groups = [plain[start:end], plain] if end == len(plain) else [plain[start:end]]
        agrees = any(set(_agreements(profile, row, rows, statistic)) == {True} for rows in groups if len(rows) > 1)
        (agreeing if agrees else others).append((row, label))
        if len(others) > len(agreeing) + 2:
            break
    # The rows that close a single group are judged as the last rows are.
    return (agreeing, others) if start and len(agreeing) > len(others) else ([], [])


def _statistic(label: str) -> Callable[[Floats], Any] | None:
    word = re.sub(r"(?i)^(overall|grand) |\s*\(.*\)|[\s:=.]+$", "", label)
    return next((function for words, function in _STATISTICS if re.fullmatch(words, word, re.IGNORECASE)), None)


def _label(row: Row) -> str | None:
    texts = (text for text, shape in zip(row.texts, row.shapes, strict=True) if shape is Shape.TEXT and len(text) < 50)
    return next(
        (text for text in texts if _SUM_LABEL.search(text) or _OVERALL.fullmatch(text) or _statistic(text)), None
    )


def _is_level(profile: Profile, row: Row, label: str) -> bool:
    """Whether the label is an ordinary value of its column, as "Average" is of a rating."""
    cells = list(profile.grid.columns.values())[row.texts.index(label)]
    return int(np.count_nonzero(cells.same_as(row.index))) > 1


def _labelled(profile: Profile, body: Indices, label: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Summary rows may stand anywhere. Their labels are in the first columns."""
    for cells in list(profile.grid.columns.values())[:3]:
        # Among a million names, only the first and the last are looked at.
        every = np.arange(len(cells.texts))
        searched = np.delete(every, slice(MOST_SEARCHED, -MOST_SEARCHED))
        codes = searched[
            passing(picked(cells.texts, searched), lambda text: label.search(text[:50]), _LABEL_HINT)
        ].tolist()
        if codes and len(rows := body[cells.holding(codes)[body]]) <= min(MOST_LABELLED, (len(body) - 1) // 2):
            yield from ((row, cells.text(row)) for row in rows.tolist())


def _sums_up(profile: Profile, row: Row, label: str, rows: Indices) -> bool:
    statistic = _statistic(label)
    if statistic is None and any(_agreements(profile, row, rows, np.sum)):
        return True  # the other cells of a Total row may be averages or ratios
    agreements = list(_agreements(profile, row, rows, statistic or np.mean))
    return 2 * sum(agreements) > len(agreements)


def _is_bare_sum(profile: Profile, row: Row, rows: Indices) -> bool:
    """With no label that we know, every number must be its column's sum, and chance must be ruled out."""

    def sum_of_several(values: Floats) -> float:
        return float(values.sum()) if np.count_nonzero(values > 0) > 2 and values.min() >= 0 else np.nan

    evidence = row.fitting + (len(row.filled) < profile.width) + (len(rows) > 8)
    return bool(row.fitting) and evidence > 1 and all(_agreements(profile, row, rows, sum_of_several, strict=True))


def _agreements(
    profile: Profile, row: Row, rows: Indices, statistic: Callable[[Floats], Any], strict: bool = False
) -> Iterator[bool]:
    """For each number of `row`, whether it is the statistic of its column's `rows`, as far as its digits show."""
    columns = zip(profile.grid.columns.values(), row.texts, profile.expected, strict=True)
    numeric = [
        (cells, text, number)
        for cells, text, usual in columns
        if usual in (Shape.NUMBER, Shape.MEASURE) and (number := parse_number(text))
        if strict or statistic is not np.sum or number.with_point != 0  # a column of zeros proves nothing
    ]
    if strict and not numeric:
        yield False
    for cells, text, number in numeric[-MOST_COLUMNS_CHECKED:]:
        if strict and len(rows) > 200 and _exceeded(cells.take(rows[:200]), max(np.nan_to_num(number[:2]))):
            yield False
            continue
        decimals = re.search(r"[.,]([0-9]+)\D*$", text)
        rounding = 0.5001 * 10.0 ** -(len(decimals[1]) if decimals else 0) / (100 if number.unit == "%" else 1)
        agrees, readings = False, list(_readings(cells.take(rows)))
        if statistic is not np.sum and not strict and all(len(values) < 2 or not np.ptp(values) for values in readings):
            continue  # any row of a constant column is its mean
        for value, values in zip(number[:2], readings, strict=True):
            if len(values) > 1:
                with np.errstate(all="ignore"):
                    distance = np.abs(np.subtract(statistic(values), value))
                # A sum of rounded cells drifts from the rounded sum.
                drift = np.sqrt(len(values)) if statistic is np.sum and decimals else 1
                agrees |= bool((distance <= min(rounding * drift, 0.05 * abs(value)) + 1e-9 * abs(value)).any())
        yield agrees


def _exceeded(cells: Cells, total: float) -> bool:
    """A quick way to see that a long column does not sum to `total`."""
    return all(values.min() < 0 or values.max() > total / 2 for values in _readings(cells) if len(values))


def _readings(cells: Cells) -> Iterator[Floats]:
    """The numbers among the cells, with each decimal mark."""
    tally = Tally.of("", cells)
    for by_text in tally.numbers().values.T:
        values = tally.filled(by_text)
        yield values[~np.isnan(values)]
