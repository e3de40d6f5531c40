"""The residuals' spread near each point of the design, which the sandwich errors take to be uneven."""

import numpy as np

from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import FULL_LEVERAGE, inflation, project_design, project_weighted
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.fitting.spread_trend import relative_spread, spread_trend
from mvlr_engine.support.algebra import ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached
from mvlr_engine.support.sampling import spread_out


def local_sigma(fit: LeastSquares, directions: Floats) -> Floats:
    """Points × responses."""
    trends, scales = spread_trends(fit)
    return np.asarray(relative_spread(trends[:-1], directions.T).T * scales[:-1])


def local_precision(fit: LeastSquares, among: Rows, basis: Floats) -> Floats:
    """One over the variance of all the responses together, up to a constant, for some rows and their Qᵀ."""
    sqrt_weights = fit.sample.sqrt_weights()
    points = basis if sqrt_weights is None else basis / sqrt_weights[among]
    return np.asarray(relative_spread(spread_trends(fit)[0][-1], points) ** -2)


@cached
def spread_trends(fit: LeastSquares) -> tuple[Floats, Floats]:
    """For each response and then for all together, c and s in spread = s·exp(c·q)."""
    some = spread_out(fit.n)
    points, (basis, residuals) = project_design(fit, some), project_weighted(fit, some)
    together = np.sqrt(sum_of_squares(np.nan_to_num(ratio(residuals, fit.sigma()[:, None]))))
    leverage = sum_of_squares(basis)
    sizes = np.vstack([np.abs(residuals), together]) * inflation(leverage, 0.5)
    # A row that is fitted exactly says nothing of the spread.
    points, sizes = points[:, leverage < FULL_LEVERAGE], sizes[:, leverage < FULL_LEVERAGE]
    if not points.size:
        return np.zeros((len(sizes), fit.rank)), np.append(fit.sigma(), 1.0)
    axes, lengths, orthonormal = np.linalg.svd(points, full_matrices=False)
    usable = lengths > 1e-8 * lengths[0]
    trends = spread_trend(orthonormal[usable], sizes) @ (axes[:, usable] / lengths[usable]).T
    return trends, np.sqrt(np.mean((sizes / relative_spread(trends, points)) ** 2, axis=1))
