"""The distribution of Durbin and Watson's d for the design in hand."""

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import normal_two_sided
from mvlr_engine.diagnostics.statistics.residuals import orthonormal
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats

EXACT_BELOW = 100
STEP = 0.125
NODES = np.exp(np.arange(-20, 24, STEP))


def exact_p(fit: LeastSquares, d: Floats) -> Floats:
    """Imhof's (1961) integral. Over the log of its variable, the trapezoid rule converges very quickly."""
    residual_space = np.linalg.qr(orthonormal(fit, fit.sample.in_time()).T, mode="complete").Q[:, fit.rank :]
    steps = np.diff(residual_space, axis=0)
    eigenvalues = np.linalg.eigvalsh(steps.T @ steps)

    def two_sided(statistic: float) -> float:
        terms = np.outer(NODES, eigenvalues - statistic)
        integrand = np.sin(np.arctan(terms).sum(axis=1) / 2) * np.exp(-np.log1p(terms * terms).sum(axis=1) / 4)
        return float(1 - 2 * abs(integrand.sum()) * STEP / np.pi)

    return np.clip([two_sided(statistic) for statistic in d], 0, 1)


def approximate_p(fit: LeastSquares, d: Floats, step_products: Floats, step_lag_product: float) -> Floats:
    """Normal, with the exact mean and variance. The steps are Q's first differences; their sums give the traces."""
    trace = step_products.trace()
    mean = ratio(2 * (fit.n - 1) - trace, fit.df)
    squares = 2 * (3 * fit.n - 4) - 4 * (trace - step_lag_product) + np.vdot(step_products, step_products)
    variance = 2 * (squares - fit.df * mean**2) / (fit.df * (fit.df + 2))
    return normal_two_sided((d - mean) / np.sqrt(variance)) if variance > 1e-14 else np.where(d >= 0, 1.0, np.nan)
