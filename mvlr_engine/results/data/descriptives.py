"""A paper's Table 1: the model's columns, described over the rows that it uses."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from mvlr_engine.dataset import NO_LEVEL, Kind, date_text
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.formatting import MINUS, Style, format_number
from mvlr_engine.results.common.labels import is_zero_or_one
from mvlr_engine.results.table import Field, Table, numbers, texts
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.blocks import in_parallel
from mvlr_engine.support.notes import counted

NO_GROUPS = "No groups"
MOST_GROUPS = 6
MOST_LEVELS = 20
PLACES = 2


class Line(NamedTuple):
    """Each array has a value for all rows, and then one for each group."""

    variable: str
    level: str | None
    n: Floats
    percent: Floats
    mean: Floats
    sd: Floats
    cell: Callable[[int, int], str]
    """The words for one of them, with at least so many decimals."""


def groupings(fit: Fit) -> list[str]:
    return [NO_GROUPS, *(name for name, each in fit.design.factors.items() if len(each.levels) <= MOST_GROUPS)]


def descriptives(fit: Fit, by: str) -> Table:
    factors, names = fit.design.factors, [name for name in (*fit.responses, *fit.design.predictors) if name != by]
    levels = factors[by].levels if by in factors else ()
    # Bin 0 takes the rows that are in no group, and then the total.
    bins = factors[by].codes(fit.sample.rows()).astype(np.intp) + 1 if levels else np.zeros(fit.n, np.intp)
    size = len(levels) + 1

    def described(name: str) -> list[Line]:
        if name in factors:
            return _counts(
                name, factors[name].levels, factors[name].codes(fit.sample.rows()).astype(np.intp), bins, size
            )
        if is_zero_or_one(fit, name):
            codes = np.nan_to_num(fit.sample.values(name), nan=NO_LEVEL).astype(np.intp)
            return _counts(name, ("0", "1"), codes, bins, size)
        return [_moments(fit, name, bins, size)]

    parts = list(in_parallel(described, names, "Describing"))
    lines = [line for part in parts for line in part]
    sizes = _with_total(np.bincount(bins, minlength=size))
    known = [np.nan if i else sum(line.n[0] for line in part) for part in parts for i in range(len(part))]
    fields: list[Field] = [
        texts("variable", "Variable", [line.variable for line in lines]),
        texts("level", "Level", [line.level for line in lines], shown=any(line.level for line in lines)),
        numbers("observed", "Observed", known, Style.COUNT, shown=any(count < fit.n for count in known)),
    ]
    for j, level in enumerate([None, *levels]):
        key, heading = ("", "All") if level is None else (f"[{level}]", f"{by}: {level}")
        cell = partial(_cell, lines, j)
        cells = [cell(row, PLACES) for row in range(len(lines))]
        fields.append(texts(f"summary{key}", f"{heading} (n = {sizes[j]:,})", cells, with_places=cell))
        for part, label in (("n", "n"), ("percent", "%"), ("mean", "mean"), ("sd", "SD")):
            values = [getattr(line, part)[j] for line in lines]
            fields.append(numbers(f"{part}{key}", f"{heading}, {label}", values, shown=False))
    shown = "Mean (SD), or n (%)," if fields[1].shown else "Mean (SD),"
    return Table(tuple(fields), (f"{shown} over the {counted(fit.n, 'row')} that the model uses.", *caveats(fit)))


def _cell(lines: list[Line], group: int, row: int, places: int) -> str:
    return lines[row].cell(group, places)


def caveats(fit: Fit) -> list[str]:
    sentences = (
        (fit.model.missing == "impute", "Only observed values are described, and none that is imputed."),
        (fit.model.weights, "The rows are not weighted."),
        (fit.model.cluster_by, f"Each row counts once, however many share its {fit.model.cluster_by}."),
    )
    return [sentence for applies, sentence in sentences if applies]


def _with_total(by_bin: Floats | Indices) -> Floats:
    return np.concatenate([by_bin.sum(axis=0, keepdims=True), by_bin[1:]])


def _moments(fit: Fit, name: str, bins: Indices, size: int) -> Line:
    values = fit.sample.values(name)
    if fit.data[name].missing() is not None:
        values, bins = values[~np.isnan(values)], bins[~np.isnan(values)]
    (n, mean, squares), centre = np.zeros((3, size)), values.mean()
    with np.errstate(all="ignore"):
        centred = values - centre
        if size > 1:
            n += np.bincount(bins, minlength=size)
            mean += centre + np.bincount(bins, centred, size) / n
            squares += np.bincount(bins, (values - mean[bins]) ** 2, size)
        n[0], mean[0], squares[0] = len(values), centre, centred @ centred

        sd = np.sqrt(squares / np.where(n > 1, n - 1, np.nan))
    needed = 1 - math.floor(math.log10(sd[0])) if 0 < sd[0] < np.inf else 0
    is_date = fit.data[name].kind is Kind.DATE

    def text(value: float, places: int) -> str:
        return f"{value:z,.{places}f}".replace("-", MINUS) if places < 7 and abs(value) < 1e10 else format_number(value)

    def cell(j: int, places: int) -> str:
        if not n[j]:
            return ""
        places = max(places, needed)
        first = date_text(np.floor(mean[j])) if is_date else text(mean[j], places)
        return first if np.isnan(sd[j]) else f"{first} ({text(sd[j], places)}{' days' if is_date else ''})"

    return Line(name, None, n, np.full(size, np.nan), mean, sd, cell)


def _counts(name: str, levels: tuple[str, ...], codes: Indices, bins: Indices, size: int) -> list[Line]:
    """Percentages are of the rows whose level is known."""
    known = codes != NO_LEVEL
    cells = np.bincount(bins[known] * len(levels) + codes[known], minlength=size * len(levels))
    counts = _with_total(cells.reshape(size, -1)).astype(float)
    if len(levels) > MOST_LEVELS:
        commonest = np.sort(np.argsort(-counts[0], kind="stable")[: MOST_LEVELS // 2])
        counts = np.column_stack([counts[:, commonest], np.delete(counts, commonest, axis=1).sum(axis=1)])
        levels = (*(levels[code] for code in commonest), f"{len(levels) - len(commonest):,} others")
    percents, blank = 100 * ratio(counts, counts.sum(axis=1, keepdims=True)), np.full(size, np.nan)

    def line(level: str, n: Floats, percent: Floats) -> Line:
        words = [f"{a:,.0f} ({b:.1f}%)" if np.isfinite(b) else "" for a, b in zip(n, percent, strict=True)]
        return Line(name, level, n, percent, blank, blank, lambda j, _: words[j])

    return list(map(line, levels, counts.T, percents.T))
