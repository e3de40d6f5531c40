"""How far each row lies from the model, and how hard it pulls on it. A row with leverage 1 has neither."""

import numpy as np

from mvlr_engine.diagnostics.statistics.residuals import weighted
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import row_values
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats


def error_share(fit: LeastSquares, response: int | slice, among: Rows) -> Floats:
    """The part of a response's residual sum of squares that goes when the row is deleted."""
    sums = fit.sscp().diagonal()[response, None]
    return np.square(weighted(fit, response, among)) * ratio(1.0, sums) * _inflation(fit, among)


def studentised(fit: LeastSquares, response: int | slice, among: Rows) -> Floats:
    """Each residual over its standard error as estimated from the other rows."""
    share = error_share(fit, response, among)
    sizes = np.sqrt(ratio(share * (fit.df - 1 if fit.df > 1 else np.nan), np.maximum(1 - share, 0)))
    return np.asarray(np.copysign(sizes, row_values(fit).residuals[response][..., among]))


def t_squared(fit: LeastSquares, among: Rows) -> Floats:
    """The squared Mahalanobis distance, corrected for leverage. Over ν it follows Beta(m/2, (ν − m)/2)."""
    return row_values(fit).distance[among] * _inflation(fit, among)


def cooks_distance(fit: LeastSquares, among: Rows) -> Floats:
    """D = rᵀΣ̂⁻¹r·h/(k(1 − h)²)."""
    values = row_values(fit)
    return values.distance[among] * values.leverage[among] * _inflation(fit, among) ** 2 / (fit.rank or np.nan)


def _inflation(fit: LeastSquares, among: Rows) -> Floats:
    return ratio(1.0, 1 - row_values(fit).leverage[among])
