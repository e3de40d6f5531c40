"""A predictor's values that lie far beyond all its others, as a typing slip or a code for “missing” does.

The fit bends to meet such a row, so its residual is small and only the predictor itself gives it away.
"""

from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.fitting.design import build_design
from mvlr_engine.fitting.estimators.least_squares import least_squares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail
from mvlr_engine.support.sampling import spread_out

GAP = 3.0  # how many times farther from the median they are than the farthest ordinary value
LOG_GAP = 2.5
MOST_FAR = 0.2  # of the rows
LEAST_SHARE = 0.1
SCREENED = 2000
MOST_COLUMNS_TRIED = 4


@dataclass(frozen=True, eq=False)
class FarValues:
    column: str
    rows: Indices
    """Into the sample, the farthest first."""
    usual: tuple[float, float]
    """The range of the other values."""
    gap: float
    share: float
    """Of the predictor's sum of squares, and so of the say in its slope."""
    in_proportion: bool
    """They are ordinary on a log scale, as the highest of some doses or incomes is."""


def _beyond_a_gap(values: Floats) -> tuple[Indices, float]:
    """Those past the innermost wide gap in distance from the median, and its width as a ratio."""
    distances = np.abs(values - np.median(values))
    count = max(1, int(MOST_FAR * len(values))) + 1
    order = np.argpartition(-distances, count - 1)[:count]
    order = order[np.argsort(-distances[order], kind="stable")]
    gaps = np.nan_to_num(ratio(distances[order[:-1]], distances[order[1:]]))
    wide = np.flatnonzero(gaps >= GAP)
    return (order[: wide[-1] + 1], float(gaps[wide[-1]])) if len(wide) else (order[:0], 0.0)


def _of_column(fit: Fit, name: str) -> FarValues | None:
    values = fit.sample.values(name)
    if (
        fit.n > SCREENED
        and not _beyond_a_gap(np.append(values[spread_out(fit.n, SCREENED)], [values.min(), values.max()]))[1]
    ):
        return None
    rows, gap = _beyond_a_gap(values)
    if not gap:
        return None
    rest = np.delete(values, rows)
    share = 1 - float(rest.var() * len(rest) / (values.var() * fit.n))
    if share < LEAST_SHARE:
        return None
    return FarValues(name, rows, (rest.min(), rest.max()), gap, share, _in_proportion(values[rows], rest))


def _in_proportion(far: Floats, rest: Floats) -> bool:
    if rest.min() < 0 or not 0 < rest.max() < far.min():
        return False
    usual = np.median(np.append(rest[rest > 0], far))
    return bool(np.log(far.max() / usual) < LOG_GAP * np.log(rest.max() / usual))


@cached
def far_values(fit: Fit) -> list[FarValues]:
    """The most dominant first."""
    numbers = [name for name in fit.design.predictors if name not in fit.design.factors] if fit.n >= 6 else []
    found = (each for name in numbers if (each := _of_column(fit, name)))
    return sorted(found, key=lambda each: -each.share)[:MOST_COLUMNS_TRIED]


def disagreement(fit: Fit, far: FarValues) -> float:
    """The p of the claim that those rows follow the model of the others: Chow's test, with Bonferroni's rule."""
    others = replace(fit.sample, size=fit.n - len(far.rows), subset=np.delete(fit.sample.positions(), far.rows))
    every = least_squares(fit.sample, fit.design) if fit.model.autoregressive else fit
    without = least_squares(others, build_design(others, fit.model.terms))
    if not 0 < without.df < every.df:
        return np.nan
    gain = (every.sscp() - without.sscp()).diagonal() / (every.df - without.df)
    f = np.where(without.sigma() > 0, ratio(gain, without.sigma() ** 2), np.where(every.sigma() > 0, 1e300, 0))
    return float(f_tail(np.maximum(f, 0), every.df - without.df, without.df).min() * fit.m)
