"""Levene's test: whether each response's residuals spread equally in every combination of levels."""

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import Outcome
from mvlr_engine.diagnostics.statistics.residuals import EVERY, weighted
from mvlr_engine.diagnostics.statistics.variance.box_m import NO_GROUPS
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import row_values
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.blocks import in_parallel
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail

FEWEST_ROWS = 3  # with two, both are as far from their median


@cached
def levene(fit: LeastSquares) -> Outcome:
    """The F of an analysis of variance of |r − its cell's median|: Brown and Forsythe's form, which bears skew."""
    cells = np.zeros(fit.n, np.intp)
    for factor in fit.design.factors.values():
        cells = cells * len(factor.levels) + factor.codes(fit.sample.rows())
        cells = (np.cumsum(np.bincount(cells) > 0) - 1)[cells]
    sizes = np.bincount(cells)
    if len(sizes) < 2:
        return Outcome(reason=NO_GROUPS)
    if sizes.min() < FEWEST_ROWS:
        return Outcome(reason=f"every combination of levels needs {FEWEST_ROWS} rows, and one has {sizes.min()}")
    groups = np.split(np.argsort(cells.astype(np.min_scalar_type(len(sizes))), kind="stable"), sizes.cumsum()[:-1])

    def summary(rows: Indices) -> Floats:
        residuals = weighted(fit, EVERY, rows)
        distances = np.abs(residuals - np.median(residuals, axis=1, keepdims=True))
        return np.array([distances.mean(axis=1), distances.var(axis=1)])

    row_values(fit)
    means, variances = np.array(list(in_parallel(summary, groups, "Comparing groups"))).transpose(1, 0, 2)
    df1, df2 = len(sizes) - 1, fit.n - len(sizes)
    f = ratio(sizes @ (means - sizes @ means / fit.n) ** 2 * df2, sizes @ variances * df1)
    return Outcome(np.where(fit.sigma() > 0, f, np.nan), f_tail(f, df1, df2), df1, df2)
