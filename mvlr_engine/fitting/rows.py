"""The second pass, which gives each row its residuals, leverage and distance."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import NO_LEVEL
from mvlr_engine.fitting.fit import Fit, design_block, sum_of_squares
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.arrays import Floats, Indices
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


def project(fit: Fit, among: Rows) -> tuple[Floats, Floats]:
    """(X·root)ᵀ and the residuals eᵀ for some of the sample's rows. Times √w they are Qᵀ and rᵀ."""
    return _project(fit, fit.source.block(among))


def project_design(fit: Fit, among: Rows) -> Floats:
    """(X·root)ᵀ alone."""
    return _projector(fit)[: fit.rank] @ fit.triangle.basis.apply(fit.source.block(among))


def _project(fit: Fit, block: Floats) -> tuple[Floats, Floats]:
    both = _projector(fit) @ fit.triangle.basis.apply(block)
    return both[: fit.rank], both[fit.rank :]


@cached
def _projector(fit: Fit) -> Floats:
    """Works on the triangle's well-conditioned columns, so that an offset or a near-repeat costs no digits."""
    p, triangle = fit.design.width, fit.triangle
    to_basis = triangle.inverse[:, :p][:, fit.kept_columns]
    to_residuals = np.eye(p + fit.m)[:, p:] - triangle.inverse[:, :p] @ triangle.upper[:p, p:]
    return np.hstack([to_basis, to_residuals @ fit.unmix]).T.copy()


@cached
def row_values(fit: Fit) -> RowValues:
    values = RowValues(np.empty((fit.m, fit.n)), np.empty(fit.n), np.empty(fit.n))
    root_weights, whitener = fit.sample.root_weights(), fit.whitener()

    def fill(span: slice) -> None:
        basis, residuals = project(fit, span)
        weights = 1.0 if root_weights is None else root_weights[span] ** 2
        leverage = sum_of_squares(basis) * weights
        values.residuals[:, span] = residuals
        values.leverage[span] = np.where(leverage > FULL_LEVERAGE, 1.0, leverage)
        values.distance[span] = (
            np.nan if whitener is None else sum_of_squares(whitener.T @ residuals) * weights * fit.df
        )

    for_each(fill, row_blocks(fit.n, 2 * fit.source.width), "Finding residuals")
    return values


def some_weighted_residuals(fit: Fit, responses: range) -> Floats:
    """For a first look at a few responses, which need not wait for `row_values`."""
    projector, root_weights = _projector(fit)[fit.rank :][responses], fit.sample.root_weights()
    residuals = np.empty((len(responses), fit.n))

    def fill(span: slice) -> None:
        np.matmul(projector, fit.triangle.basis.apply(fit.source.block(span)), out=residuals[:, span])
        if root_weights is not None:
            residuals[:, span] *= root_weights[span]

    for_each(fill, row_blocks(fit.n, fit.source.width), "Finding residuals")
    return residuals


def fitted_values(fit: Fit, response: int) -> Floats:
    fitted: Floats = fit.sample.values(fit.responses[response]) - row_values(fit).residuals[response]
    return fitted


@cached
def prediction_errors(fit: Fit) -> Floats:
    """PRESS for each response: the squared errors of predicting each row from all the others."""
    leverage = row_values(fit).leverage
    if leverage.max() == 1:
        return np.full(fit.m, np.nan)
    root_weights = fit.sample.root_weights()
    inflation = ((1.0 if root_weights is None else root_weights) / (1 - leverage)) ** 2
    return np.array([np.einsum("i,i,i", residuals, residuals, inflation) for residuals in row_values(fit).residuals])


@cached
def excluded_residuals(fit: Fit) -> tuple[Indices, Floats]:
    """The positions of excluded rows that the model can be evaluated at, and their residuals (m × rows)."""
    excluded = fit.data.excluded()
    usable = np.zeros(len(fit.data), bool) if excluded is None else excluded.copy()
    for name in fit.model.used_columns:
        if (missing := fit.data[name].missing()) is not None:
            usable &= ~missing
    positions = np.flatnonzero(usable)
    for factor in fit.design.factors.values():
        positions = positions[factor.codes(positions) != NO_LEVEL]
    residuals = np.empty((fit.m, len(positions)))

    def fill(span: slice) -> None:
        residuals[:, span] = _project(fit, design_block(fit.sample, fit.design, positions[span]))[1]

    for_each(fill, row_blocks(len(positions), fit.source.width), "Finding residuals")
    return positions, residuals
