"""Tests of whether the residuals' variances and covariances are the same in all rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import Outcome, why_not_joint
from mvlr_engine.diagnostics.statistics.residuals import scaled, summed, unit_columns, whitening
from mvlr_engine.fitting.cholesky import TallMatrix, factorise
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import project_design
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached

MOST_RESPONSES = 25  # the joint test's work grows with the fourth power of their number
STAGE = "Checking the spread"


@dataclass(frozen=True, eq=False)
class Spread:
    """Each test regresses squared residuals on something, and takes n·R² (Koenker's form)."""

    breusch_pagan: Outcome
    breusch_pagan_multivariate: Outcome
    with_fitted: Outcome
    """In these three, `raw` is the correlation, whose sign says where the spread is wider."""
    with_extremes: Outcome
    with_order: Outcome
    by_column: Floats
    """p × m: the correlation of each design column with each response's squared residuals."""
    variation: Floats
    """The standard deviation of each response's squared residuals, over their mean."""


@cached
def spread_tests(fit: LeastSquares) -> Spread:
    n, m = fit.n, fit.m
    predictors, coordinates = _unweighted_basis(fit)
    z, fitted = len(coordinates), unit_columns(coordinates @ fit.model_effects)
    pairs, reason = m * (m + 1) // 2, why_not_joint(fit, MOST_RESPONSES)
    if not z:
        reason = "no predictor varies"
    elif n - z - 1 < pairs:
        reason = reason or "there are too few rows"
    whiten = whitening(fit, 0 if reason else MOST_RESPONSES)

    def tally(span: slice) -> list[Floats]:
        rows = fit.sample.in_time(span)
        basis, residuals = predictors(rows), scaled(fit, rows)
        squares, products = residuals * residuals - 1, _pair_products(whiten @ residuals)
        extremes = np.abs(fitted.T @ basis)
        return [
            np.vecdot(squares, squares),
            np.dot(basis, squares.T),
            squares @ (np.arange(span.start, span.stop) - (n - 1) / 2),
            np.array([np.vecdot(extremes, squares), extremes.sum(axis=1)]),
            products @ products.T,
            basis @ products.T,
        ]

    sums, along, in_order, (at_extremes, extremes), fourths, joint = summed(
        fit, tally, 2 * (fit.xy.width + m) + len(whiten) ** 2 // 2, STAGE
    )
    norms = np.sqrt(np.where((fit.sigma() > 0) & (sums > 1e-20 * n), sums, np.nan))
    along /= norms
    extremes_left = np.where((extremes > 0) & (extremes**2 < (1 - 1e-9) * n), 1 - extremes**2 / n, np.nan)

    def correlated(r: Floats) -> Outcome:
        return Outcome.chi2(n * r * r, 1, raw=r)

    return Spread(
        Outcome.chi2(n * np.sum(along**2, axis=0), z) if z else Outcome(np.full(m, np.nan), reason=reason),
        Outcome(reason=reason) if reason else Outcome.chi2(n * _canonical_sum(fourths, joint, n), pairs * z),
        correlated(np.where(fitted.any(axis=0), np.sum(fitted * along, axis=0), np.nan)),
        correlated(at_extremes / norms / np.sqrt(extremes_left)),
        correlated(ratio(in_order / norms, np.sqrt(n * (n * n - 1) / 12))),
        unit_columns(coordinates @ fit.r_factor[fit.design.intercept :]).T @ along,
        norms / np.sqrt(n),
    )


def _unweighted_basis(fit: LeastSquares) -> tuple[Callable[[Rows], Floats], Floats]:
    """Centred, orthonormal rows that span the unweighted design, and the coordinates of the fit's basis in them."""
    first = int(fit.design.intercept)
    if first and fit.model.weights is None:
        return lambda rows: project_design(fit, rows)[1:], np.eye(fit.rank - 1)

    def block(rows: Rows) -> Floats:
        basis = project_design(fit, rows)[first:]
        return np.vstack([np.ones(basis.shape[1]), basis])

    cholesky = factorise(TallMatrix(fit.n, fit.rank - first + 1, block, intercept=True), 1e-7, STAGE)
    varying = np.flatnonzero(cholesky.unaliased)[1:]
    to_basis, coordinates = cholesky.inverse.T[varying], cholesky.basis.undone(cholesky.upper[varying])
    return lambda rows: to_basis @ cholesky.basis.apply(block(rows)), coordinates[:, 1:]


def _pair_products(white: Floats) -> Floats:
    """The product of each pair of rows, and of each with itself, less its mean."""
    m = len(white)
    products, start = np.empty((m * (m + 1) // 2, white.shape[1])), 0
    for i in range(m):
        np.multiply(white[i:], white[i], out=products[start : start + m - i])
        products[start] -= 1
        start += m - i
    return products


def _canonical_sum(products: Floats, along: Floats, n: int) -> float:
    """The sum of the squared canonical correlations with an orthonormal basis."""
    variances, axes = np.linalg.eigh(products)
    usable = variances > 1e-14 * max(n, variances[-1])
    return float(np.sum((along @ axes[:, usable]) ** 2 / variances[usable])) if usable.any() else np.nan
