"""The second pass, which gives each row its residuals, leverage and distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import NO_LEVEL
from mvlr_engine.fitting.design import design_block
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.row_maps import RowMap
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.algebra import sum_of_squares
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.blocks import for_each, row_blocks
from mvlr_engine.support.caching import cached

FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True, eq=False)
class RowValues:
    """In the sample's order."""

    residuals: Floats
    """e = Y − XB, in the responses' own units: m × n."""
    leverage: Floats
    """Exactly 1 for a row that has a coefficient to itself."""
    distance: Floats
    """The squared Mahalanobis distance of the weighted residuals; NaN if E is singular."""


def project(fit: LeastSquares, among: Rows, by: RowMap | None = None) -> tuple[Floats, Floats]:
    """(X·R⁻¹)ᵀ and the residuals eᵀ for some of the sample's rows. Times √w they are Qᵀ and rᵀ."""
    both = (by or _projector(fit)).on(fit, among)
    return both[: -fit.m], both[-fit.m :]


def project_weighted(fit: LeastSquares, among: Rows, by: RowMap | None = None) -> tuple[Floats, Floats]:
    """Qᵀ and rᵀ = (√W·e)ᵀ."""
    basis, residuals = project(fit, among, by)
    if (sqrt_weights := fit.sample.sqrt_weights()) is not None:
        basis *= sqrt_weights[among]
        residuals *= sqrt_weights[among]
    return basis, residuals


def projector_along(fit: LeastSquares, directions: Floats) -> RowMap:
    """By this, `project` gives directions·Qᵀ too, under Qᵀ."""
    return RowMap.of(fit, np.vstack([_to_basis(fit), directions @ _to_basis(fit), _to_residuals(fit)]))


def project_design(fit: Fit, among: Rows) -> Floats:
    """(X·R⁻¹)ᵀ alone."""
    return _design_projector(fit).on(fit, among)


def inflation(leverage: Floats, power: float) -> Floats:
    """(1 − h)^−power; 0 for a row that is fitted exactly, and so has no residual to inflate."""
    return np.asarray(np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.inf) ** -power)


@cached
def _to_basis(fit: Fit) -> Floats:
    """Works on the factor's well-conditioned columns, so that an offset or a near-repeat costs no digits."""
    return fit.cholesky.inverse[:, : fit.design.width][:, fit.unaliased].T.copy()


@cached
def _to_residuals(fit: LeastSquares) -> Floats:
    p, cholesky = fit.design.width, fit.cholesky
    to_residuals = np.eye(p + fit.m)[:, p:] - cholesky.inverse[:, :p] @ cholesky.upper[:p, p:]
    return np.asarray(to_residuals @ fit.to_responses).T.copy()


@cached
def _projector(fit: LeastSquares) -> RowMap:
    return projector_along(fit, np.empty((0, fit.rank)))


@cached
def _design_projector(fit: Fit) -> RowMap:
    return RowMap.of(fit, _to_basis(fit))


@cached
def row_values(fit: LeastSquares) -> RowValues:
    values = RowValues(np.empty((fit.m, fit.n)), np.empty(fit.n), np.empty(fit.n))
    sqrt_weights, whitener = fit.sample.sqrt_weights(), fit.whitener()

    def fill(span: slice) -> None:
        basis, residuals = project(fit, span)
        weights = 1.0 if sqrt_weights is None else sqrt_weights[span] ** 2
        leverage = sum_of_squares(basis) * weights
        values.residuals[:, span] = residuals
        values.leverage[span] = np.where(leverage > FULL_LEVERAGE, 1.0, leverage)
        values.distance[span] = (
            np.nan if whitener is None else sum_of_squares(whitener.T @ residuals) * weights * fit.df
        )

    for_each(fill, row_blocks(fit.n, 2 * fit.xy.width), "Finding residuals")
    return values


def model_residuals(fit: Fit, responses: Sequence[int], positions: Indices | None = None) -> Floats:
    """Y − XB by any estimator's B, for the rows that the checks judge or for some of the dataset's.

    An estimator that cross-validates itself follows its own rows too closely, so those get their out-of-sample errors.
    """
    if positions is None and (unseen := fit.out_of_sample_errors()) is not None:
        return unseen[list(responses)]
    sample, p = fit.checked().sample, fit.design.width
    residuals = np.empty((len(responses), sample.size if positions is None else len(positions)))

    def fill(span: slice) -> None:
        block = design_block(fit.sample, fit.design, sample.rows(span) if positions is None else positions[span])
        if isinstance(fit, LeastSquares):
            np.matmul(_to_residuals(fit)[responses], fit.cholesky.basis.apply(block), out=residuals[:, span])
        else:
            residuals[:, span] = block[p:][responses] - fit.coefficients.T[responses] @ block[:p]

    for_each(fill, row_blocks(residuals.shape[1], fit.xy.width), "Finding residuals")
    return residuals


def fitted_values(fit: LeastSquares, response: int) -> Floats:
    fitted: Floats = fit.sample.values(fit.responses[response]) - row_values(fit).residuals[response]
    return fitted


@cached
def press(fit: Fit) -> Floats:
    """Σ(rᵢ/(1 − hᵢ))² for each response: the squared errors of predicting each row from all the others."""
    if fit.out_of_sample_errors() is not None:
        return fit.n * fit.covariance().diagonal()
    if not isinstance(fit, LeastSquares) or (leverage := row_values(fit).leverage).max() == 1:
        return np.full(fit.m, np.nan)
    sqrt_weights = fit.sample.sqrt_weights()
    inflation = ((1.0 if sqrt_weights is None else sqrt_weights) / (1 - leverage)) ** 2
    return np.array([np.einsum("i,i,i", residuals, residuals, inflation) for residuals in row_values(fit).residuals])


def can_be_predicted(fit: Fit, positions: Indices) -> Mask:
    """Whether each of some rows has every predictor, at levels that the fit knows."""
    usable = np.ones(len(positions), bool)
    for name, values in fit.design.settings(fit.data, positions).items():
        usable &= values != NO_LEVEL if name in fit.design.factors else ~np.isnan(values)
    return usable


@cached
def excluded_residuals(fit: Fit) -> tuple[Indices, Floats]:
    """The positions of excluded rows that the model can be evaluated at, and their residuals (m × rows)."""
    excluded = fit.data.excluded()
    usable = np.zeros(len(fit.data), bool) if excluded is None else excluded.copy()
    for name in fit.model.used_columns:
        if (missing := fit.data[name].missing()) is not None:
            usable &= ~missing
    positions = np.flatnonzero(usable)
    positions = positions[can_be_predicted(fit, positions)]
    return positions, model_residuals(fit, range(fit.m), positions)
