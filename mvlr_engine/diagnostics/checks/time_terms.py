"""Terms whose absence leaves runs in the residuals: a trend, a season, or a grouping of the rows."""

from collections.abc import Iterator

import numpy as np

from mvlr_engine.dataset import Column, Derivation, Kind
from mvlr_engine.diagnostics.checks.remedies import MOST_OF_A_KIND, derived
from mvlr_engine.diagnostics.statistics.residuals import scaled
from mvlr_engine.diagnostics.statistics.serial import serial_tests
from mvlr_engine.diagnostics.statistics.smoother import spread_out
from mvlr_engine.fitting.fit import Fit, ratio
from mvlr_engine.preparation.derive import rebuild
from mvlr_engine.preparation.edits import Edit
from mvlr_engine.preparation.remedy import Remedy
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.distributions import f_tail
from mvlr_engine.support.progress import checkpoint

TREND = "Add a trend"
SAMPLED = 5000
MOST_SEASONS = 24
SPARE_DF = 10
WORTHWHILE_SHARE, WORTHWHILE_P = 0.03, 0.05
CYCLE_DAYS = {"month": 365, "weekday": 7}

Candidate = tuple[Remedy, Floats]
"""A remedy, and the columns that it would add (columns × sampled rows)."""


def time_terms(fit: Fit) -> tuple[Remedy, ...]:
    """Each candidate is tried on a sample of the residuals. Those that explain the most come first."""
    some = spread_out(fit.n, SAMPLED)
    positions, residuals = fit.sample.positions()[some], scaled(fit, some)
    residuals -= residuals.mean(axis=1, keepdims=True)
    # Autocorrelated errors wander, and so often look like a trend when there is none.
    persistence = np.clip(serial_tests(fit).autocorrelations[:, 0], 0, 0.9)
    discount = (1 - persistence) / (1 + persistence)
    gains: dict[float, Remedy] = {}  # two ways to add the same term gain the same, and the first is kept
    for remedy, columns in _candidates(fit, positions):
        checkpoint("Looking for remedies")
        columns = columns - columns.mean(axis=1, keepdims=True)
        products = columns @ residuals.T
        slopes, _, rank, _ = np.linalg.lstsq(columns @ columns.T, products, rcond=1e-10)
        spare = min(fit.df, len(some) - 1) - int(rank)
        if rank and spare >= SPARE_DF:
            shares = np.nan_to_num(ratio(np.sum(slopes * products, axis=0), np.vecdot(residuals, residuals)))
            p = f_tail(discount * shares * spare / (rank * np.maximum(1 - shares, 1e-15)), rank, spare) * fit.m
            if ((p < WORTHWHILE_P) & (shares > WORTHWHILE_SHARE)).any():
                gains.setdefault(round(shares.max() - rank / spare, 9), remedy)
    return tuple(gains[gain] for gain in sorted(gains, reverse=True)[:MOST_OF_A_KIND])


def _candidates(fit: Fit, positions: Indices) -> Iterator[Candidate]:
    data, model = fit.data, fit.model

    def adding(label: str, name: str, edits: tuple[Edit, ...] = (), categorical: tuple[str, ...] = ()) -> Remedy:
        changed = model.changed(terms=[*model.terms, (name,)], categorical=[*model.categorical, *categorical])
        return Remedy(label, changed, edits)

    taken = {*model.responses, *model.predictors}
    order = data[model.order_by] if model.order_by else next(filter(_is_calendar, data), None)
    if order and order.kind is not Kind.CATEGORY:
        if order.name not in {*taken, *model.categorical}:
            yield adding(f"{TREND} in {order.name}", order.name), order.values[positions][None]
    elif fit.sample.time_order() is None:  # the time index counts the file's rows
        name, edits = derived(data, "time_index", None)
        if name not in taken:
            yield adding(TREND, name, edits), positions[None].astype(float)

    for column in data:
        missing = column.missing()
        if column.name in model.responses or (missing is not None and missing[fit.sample.rows()].any()):
            continue  # a remedy never costs rows
        values = column.values[positions]
        if column.kind is Kind.DATE:
            for function, days in CYCLE_DAYS.items():
                name, edits = derived(data, function, column.name)
                if edits and np.ptp(values) >= 1.9 * days:
                    codes = rebuild(name, Derivation(function, column.name), values).values
                    yield adding(f"Add a season: {name}", name, edits), _indicators(codes)
        elif column.kind is Kind.CATEGORY:
            if column.name not in taken and len(column.levels) <= MOST_SEASONS:
                yield adding(f"Add {column.name}", column.name), _indicators(values)
        elif _counts_seasons(fit, column):
            yield adding(f"Add a season: {column.name}", column.name, (), (column.name,)), _indicators(values)


def _is_calendar(column: Column) -> bool:
    """Dates that run in the file's order. A trend in them, unlike one in the row's number, carries over to new data."""
    return column.kind is Kind.DATE and bool((column.values[1:] >= column.values[:-1]).all())


def _counts_seasons(fit: Fit, column: Column) -> bool:
    """A number that counts up and starts again, such as a month from 1 to 12, and that could become a category."""
    if column.name in fit.design.factors or any(term.count(column.name) > 1 for term in fit.model.terms):
        return False
    values = column.values[fit.sample.rows(fit.sample.in_time(slice(SAMPLED)))]
    steps, span = np.diff(values), np.ptp(values)
    if not (2 <= span < MOST_SEASONS and (steps == -span).any() and np.isin(steps, (0, 1, -span)).mean() > 0.9):
        return False
    return len(column.as_category().levels) <= MOST_SEASONS


def _indicators(values: np.ndarray) -> Floats:
    indicators: Floats = (np.unique(values)[:MOST_SEASONS, None] == values).astype(float)
    return indicators
