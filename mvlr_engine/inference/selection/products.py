"""The cross-products of some of a fit's rows, from which any smaller model is fitted and scored with no new pass.

They are of the orthonormal design Q and the least-squares residuals r, so they keep the accuracy of the fit itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.estimators.multiple_imputation import Imputed, blank_cells
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.rows import project_design, project_weighted
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.algebra import sum_of_squares
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.blocks import totals

STAGE = "Cross-validating"
UNSEEN = 1e-9  # of a direction's sum of squares: rows that hold less say nothing of it

Block = tuple[Floats, Floats]
"""Qᵀ, for each response or once for all (m or 1 × k × rows), and rᵀ (m × rows)."""


@dataclass(frozen=True, eq=False)
class Products:
    gram: Floats
    """QᵀQ: m or 1 × k × k."""
    along: Floats
    """rᵀQ: m × k."""
    squares: Floats
    """rᵀr: m × m."""
    rows: float
    weight: float

    def __add__(self, other: "Products") -> "Products":
        return Products(
            *(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def __sub__(self, other: "Products") -> "Products":
        return Products(
            *(ours - theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def shift(self, effects: Floats, span: Floats) -> Floats:
        """From `effects` (m × k) to those that fit these rows best among the combinations of `span`'s columns."""
        target = (self.gram @ effects[..., None] + self.along[..., None]).mT @ span
        return np.asarray((target @ np.linalg.inv(span.T @ self.gram @ span) @ span.T)[:, 0] - effects)

    def squared_errors(self, shift: Floats) -> Floats:
        """‖r − Q·shift‖² for each response."""
        moved = (self.gram @ shift[..., None])[..., 0]
        return np.asarray(np.maximum(self.squares.diagonal() + np.vecdot(shift, moved - 2 * self.along), 0))


def reference_fit(fit: Fit) -> LeastSquares:
    """The least-squares fit whose Q and r these are."""
    if isinstance(fit, Autoregressive):
        return fit.filter.ordinary
    return fit.completed[0] if isinstance(fit, Imputed) else fit.checked()


def centred_effects(fit: Fit) -> Floats:
    """The reference fit's, m × k, less the mean, which would only cost digits."""
    effects = reference_fit(fit).effects.T.copy()
    effects[:, : fit.design.intercept] = 0
    return effects


def as_fitted(fit: Fit, times: Indices, unseen: Floats | None = None) -> Products:
    """Of the rows at some places in the time order, as the estimator takes them: filtered, or imputed."""
    if isinstance(fit, Autoregressive):
        return _tally(fit, times, [lambda span: fit.filter.rows(span)], unseen)  # type: ignore[arg-type]
    copies = fit.completed if isinstance(fit, Imputed) else [reference_fit(fit)]
    return _tally(fit, times, [_plain(reference_fit(fit), each) for each in copies], unseen)


def as_observed(fit: Fit, times: Indices, unseen: Floats | None = None) -> Products:
    """Of those rows as they stand, less any with a blank, or with a part along one of the `unseen` directions."""
    if isinstance(fit, Imputed):
        times = times[~np.any(list(blank_cells(fit.sample, fit.design).values()), axis=0)[fit.sample.in_time()][times]]
    return _tally(fit, times, [_plain(reference_fit(fit), reference_fit(fit))], unseen)


def _plain(reference: LeastSquares, values: LeastSquares) -> Callable[[Rows], Block]:
    fit = reference if values is reference else replace(reference, xy=values.xy)

    def block(times: Rows) -> Block:
        basis, residuals = project_weighted(fit, _rows_at(fit, times))
        return basis[None], residuals

    return block


def _rows_at(fit: Fit, times: Rows) -> Rows:
    order = fit.sample.time_order()
    return times if order is None else order[times]


def _tally(fit: Fit, times: Indices, copies: Sequence[Callable[[Rows], Block]], unseen: Floats | None) -> Products:
    """The mean over the copies."""
    sqrt_weights, k, m = fit.sample.sqrt_weights(), fit.rank, fit.m
    if not len(times):
        return Products(np.zeros((1, k, k)), np.zeros((m, k)), np.zeros((m, m)), 0, 0)

    def tally(span: slice) -> list[Floats]:
        some = times[span]
        among = slice(some[0], some[-1] + 1) if some[-1] - some[0] < len(some) else some
        counts = np.ones(len(some))
        if unseen is not None:
            points = project_design(reference_fit(fit), _rows_at(fit, among))
            counts *= sum_of_squares(unseen.T @ points) <= UNSEEN * sum_of_squares(points)
        gram, along, squares = np.zeros((1, k, k)), np.zeros((m, k)), np.zeros((m, m))
        for copy in copies:
            basis, residuals = copy(among)
            if unseen is not None:
                basis, residuals = basis * counts, residuals * counts
            gram = gram + basis @ basis.mT
            along += (residuals.reshape(len(basis), -1, len(some)) @ basis.mT).reshape(m, k)
            squares += residuals @ residuals.T
        weights = counts if sqrt_weights is None else counts * sqrt_weights[_rows_at(fit, among)] ** 2
        return [gram / len(copies), along / len(copies), squares / len(copies), counts.sum(), weights.sum()]

    width = fit.filter.width if isinstance(fit, Autoregressive) else 2 * (k + m)
    gram, along, squares, rows, weight = totals(tally, len(times), width, STAGE)
    return Products(gram, along, squares, float(rows), float(weight))
