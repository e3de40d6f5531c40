"""Weighted least squares, from one triangular factor of [X Y]."""

import numpy as np

from mvlr_engine.fitting.cholesky import TallMatrix, factorise
from mvlr_engine.fitting.design import Design, design_and_responses
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.precise import precise_product
from mvlr_engine.fitting.sample import Sample
from mvlr_engine.support.algebra import sum_of_squares
from mvlr_engine.support.arrays import Floats


def least_squares(sample: Sample, design: Design, xy: TallMatrix | None = None) -> LeastSquares:
    """B = (XᵀWX)⁻¹XᵀWY. With `xy`, for other values of the responses than the sample's own."""
    xy = xy or design_and_responses(sample, design)
    cholesky = factorise(xy)
    x, y = slice(design.width), slice(design.width, None)
    unaliased, change = cholesky.unaliased[x], cholesky.basis.matrix
    upper, to_responses = cholesky.basis.undone(cholesky.upper), np.linalg.inv(change[y, y])
    r_inverse = change[x, x] @ cholesky.inverse[x, x][:, unaliased]
    coefficients = (r_inverse @ cholesky.upper[x, y][unaliased] - change[x, y]) @ to_responses
    if xy.is_small and len(cholesky.basis.replaced):
        coefficients += refinement(xy, r_inverse, coefficients)
    sscp_factor = upper[y, y][cholesky.unaliased[y]]
    # What is left of a perfect fit is rounding, and tests built on it would be noise.
    imperfect = np.sqrt(sum_of_squares(sscp_factor)) > cholesky.tolerance[y]
    effects = upper[x, y][unaliased]
    effects[:, ~imperfect] *= np.abs(effects[:, ~imperfect]) > cholesky.tolerance[y][~imperfect]
    geometry = (sample, design, xy, cholesky, upper[x, x][unaliased], r_inverse)
    return LeastSquares(*geometry, coefficients, effects, sscp_factor * imperfect, to_responses * imperfect)


def refinement(xy: TallMatrix, r_inverse: Floats, coefficients: Floats) -> Floats:
    """V·XᵀW(Y − XB) in extended precision: what B lacks of its last digits."""
    block = xy.block(slice(None))
    x = block[: len(r_inverse)]
    weights = 1.0 if xy.sqrt_weights is None else xy.sqrt_weights**2
    to_residuals = np.hstack([-coefficients.T, np.eye(coefficients.shape[1])])
    residuals, residuals_rest = precise_product(to_residuals, block, splits=2)
    gradient, gradient_rest = precise_product(x, (residuals * weights).T, splits=2)
    gradient_rest += x @ (residuals_rest * weights).T
    return np.asarray(r_inverse @ (precise_product(r_inverse.T, gradient)[0] + r_inverse.T @ gradient_rest))
