"""Box's M: whether every group of rows has the same covariance."""

import math

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import Outcome, why_not_joint
from mvlr_engine.diagnostics.statistics.residuals import scaled, summed, whitening
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached

MOST_RESPONSES = 100
MOST_SUMS = 1_000_000
NO_GROUPS = "it compares groups, and no predictor is a category"


@cached
def box_m(fit: LeastSquares) -> Outcome:
    """M = (Σdᵢ)·ln det S − Σdᵢ·ln det Sᵢ over the cells, with Box's correction to χ²."""
    m, factors = fit.m, fit.design.factors.values()
    shape = [len(factor.levels) for factor in factors if len(factor.levels) > 1]
    if not shape:
        return Outcome(reason=NO_GROUPS)
    if reason := why_not_joint(fit, MOST_RESPONSES):
        return Outcome(reason=reason)
    if math.prod(shape) * (m + 1) ** 2 > MOST_SUMS:
        return Outcome(reason="the categories have too many combinations")
    sums = _sums_by_cell(fit, shape)
    sums = sums[sums[:, 0, 0] > 0]
    df, groups = sums[:, 0, 0] - 1, len(sums)
    if df.min() < m:
        return Outcome(reason=f"every group needs more rows than there are responses, and one has {df.min() + 1:.0f}")
    sscp = sums[:, 1:, 1:] - sums[:, 1:, :1] * sums[:, :1, 1:] / sums[:, :1, :1]
    variances = np.linalg.eigvalsh(sscp / df[:, None, None])
    if variances.min() < 1e-12:
        return Outcome(reason="in some group a response does not vary, or follows exactly from the others")
    raw = max(df.sum() * np.linalg.slogdet(sscp.sum(axis=0) / df.sum()).logabsdet - df @ np.log(variances).sum(1), 0)
    if len(factors) < len(fit.design.predictors):  # the covariates' slopes take their share of each group's rows
        kept = min(fit.df / df.sum(), 1)
        raw, df = raw * kept, df * kept
    correction = (np.sum(1 / df) - 1 / df.sum()) * (2 * m * m + 3 * m - 1) / (6 * (m + 1) * (groups - 1))
    return Outcome.chi2(raw * (1 - correction), (groups - 1) * m * (m + 1) / 2, raw=raw)


def _sums_by_cell(fit: LeastSquares, shape: list[int]) -> Floats:
    """For each combination of levels, the cross-products of a one and the whitened residuals."""
    whiten, varying = whitening(fit, MOST_RESPONSES), [f for f in fit.design.factors.values() if len(f.levels) > 1]

    def tally(span: slice) -> list[Floats]:
        cells = np.ravel_multi_index([factor.codes(fit.sample.rows(span)) for factor in varying], shape)
        white = np.column_stack([np.ones(len(cells)), scaled(fit, span).T @ whiten.T])[np.argsort(cells)]
        sums, counts = np.zeros((math.prod(shape), fit.m + 1, fit.m + 1)), np.bincount(cells)
        ends = counts.cumsum()
        for cell in np.flatnonzero(counts):
            group = white[ends[cell] - counts[cell] : ends[cell]]
            sums[cell] = group.T @ group
        return [sums]

    return summed(fit, tally, fit.m // 2, "Comparing groups")[0]
