"""The residuals' spread near each point of the design, which the sandwich errors take to be uneven."""

from collections.abc import Callable

import numpy as np

from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import FULL_LEVERAGE, inflation, project
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.fitting.spread_trend import relative_spread, spread_trend
from mvlr_engine.inference.errors.interface import STAGE
from mvlr_engine.support.algebra import ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import totals
from mvlr_engine.support.caching import cached
from mvlr_engine.support.sampling import spread_out


def local_sigma(fit: LeastSquares, directions: Floats) -> Floats:
    """Points × responses."""
    trends, scales = spread_trends(fit)
    return np.asarray(relative_spread(trends[:-1], directions.T).T * scales[:-1])


def local_precision(fit: LeastSquares) -> Callable[[Rows, Floats], Floats]:
    """From some rows and their Qᵀ to one over the variance of all the responses together, up to a constant."""
    sqrt_weights, trend = fit.sample.sqrt_weights(), spread_trends(fit)[0][-1]

    def precision(among: Rows, basis: Floats) -> Floats:
        points = basis if sqrt_weights is None else basis / sqrt_weights[among]
        return np.asarray(relative_spread(trend, points) ** -2)

    return precision


@cached
def spread_trends(fit: LeastSquares) -> tuple[Floats, Floats]:
    """For each response and then for all together, c and s in spread = s·exp(c·q)."""
    some, sqrt_weights = spread_out(fit.n), fit.sample.sqrt_weights()
    points, residuals, leverage = np.empty((fit.rank, len(some))), np.empty((fit.m, len(some))), np.empty(len(some))

    def tally(span: slice) -> list[Floats]:
        basis, unweighted = project(fit, some[span])
        scale = 1.0 if sqrt_weights is None else sqrt_weights[some[span]]
        points[:, span], residuals[:, span], leverage[span] = (
            basis,
            unweighted * scale,
            sum_of_squares(basis) * scale**2,
        )
        basis *= leverage[span] < FULL_LEVERAGE
        return [np.dot(basis, basis.T)]

    squares, axes = np.linalg.eigh(totals(tally, len(some), fit.xy.width, STAGE)[0])
    together = np.sqrt(sum_of_squares(np.nan_to_num(ratio(residuals, fit.sigma()[:, None]))))
    sizes = np.vstack([np.abs(residuals), together]) * inflation(leverage, 0.5)
    # A row that is fitted exactly says nothing of the spread.
    if (leverage >= FULL_LEVERAGE).any():
        points, sizes = points[:, leverage < FULL_LEVERAGE], sizes[:, leverage < FULL_LEVERAGE]
    if not points.size:
        return np.zeros((len(sizes), fit.rank)), np.append(fit.sigma(), 1.0)
    usable = squares > 1e-13 * squares[-1]
    trends = spread_trend(points, sizes, (axes[:, usable] / np.sqrt(squares[usable])).T)
    return trends, np.sqrt(np.mean((sizes / relative_spread(trends, points)) ** 2, axis=1))
