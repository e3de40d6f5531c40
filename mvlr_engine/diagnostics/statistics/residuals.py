"""The weighted residuals in the forms that the tests need, and the pass that adds up sums of them."""

from collections.abc import Callable, Sequence

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import why_not_joint
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import project_design, row_values
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import for_each, row_blocks, totals
from mvlr_engine.support.caching import cached

EVERY = slice(None)


def summed(fit: LeastSquares, tally: Callable[[slice], Sequence[Floats]], width: int, stage: str) -> list[Floats]:
    """The totals of `tally` over blocks of rows, on each of which it works with about `width` numbers."""
    row_values(fit)  # found here, where it can be cancelled, rather than by the first worker to ask
    return totals(tally, fit.n, width, stage)


def for_every_row(fit: LeastSquares, values: Callable[[slice], Floats]) -> Floats:
    """A value for each row, found in blocks so that the working takes no memory to speak of."""
    row_values(fit)
    out = np.empty(fit.n)

    def fill(span: slice) -> None:
        out[span] = values(span)

    for_each(fill, row_blocks(fit.n, 8), "Measuring rows")
    return out


def times_sqrt_weights(fit: LeastSquares, values: Floats, among: Rows) -> Floats:
    sqrt_weights = fit.sample.sqrt_weights()
    return values if sqrt_weights is None else values * sqrt_weights[among]


def weighted(fit: LeastSquares, response: int | slice = EVERY, among: Rows = EVERY) -> Floats:
    """r = √w·e for some rows, without keeping a second copy of all the residuals."""
    return times_sqrt_weights(fit, row_values(fit).residuals[response][..., among], among)


def orthonormal(fit: LeastSquares, among: Rows) -> Floats:
    """Qᵀ for some rows."""
    return times_sqrt_weights(fit, project_design(fit, among), among)


@cached
def unit_scale(fit: LeastSquares) -> Floats:
    """m × 1: gives each response's residuals a mean square of 1, whatever its units. 0 for a perfect fit."""
    sums = fit.sscp().diagonal()[:, None]
    return np.sqrt(fit.n / np.where(sums > 0, sums, np.inf))


def scaled(fit: LeastSquares, among: Rows) -> Floats:
    return weighted(fit, EVERY, among) * unit_scale(fit)


@cached
def scaled_means(fit: LeastSquares) -> Floats:
    """m × 1. Only with weights, or with no intercept, can they differ from 0."""
    if fit.design.intercept and fit.model.weights is None:
        return np.zeros((fit.m, 1))
    total = summed(fit, lambda span: [scaled(fit, span).sum(axis=1, keepdims=True)], fit.m, "Finding residuals")[0]
    return total / fit.n


def whitening(fit: LeastSquares, most_responses: int) -> Floats:
    """Takes scaled residuals to ones whose mean cross-products are I. It has no rows if joint tests do not apply."""
    whitener = fit.whitener()
    if whitener is None or why_not_joint(fit, most_responses):
        return np.empty((0, fit.m))
    return whitener.T * np.sqrt(fit.sscp().diagonal())


def centred_whitening(fit: LeastSquares, most_responses: int) -> Floats:
    """The same for scaled residuals less their means. NaN if some combination of them is constant."""
    plain = whitening(fit, most_responses)
    mean = plain @ scaled_means(fit)
    left = 1 - np.vdot(mean, mean)
    # Whitened, their covariance is I − mean·meanᵀ, which needs stretching along the mean alone.
    stretch = 1 / (left + np.sqrt(left)) if left > 1e-12 else np.nan
    stretched: Floats = plain + stretch * mean @ (mean.T @ plain)
    return stretched


def unit_columns(matrix: Floats) -> Floats:
    """A column of zeros stays so."""
    return np.nan_to_num(ratio(matrix, np.linalg.norm(matrix, axis=0)))
