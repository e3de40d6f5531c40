"""Standard errors and Wald tests that allow for unequal variance (HC3) or for autocorrelation too (HAC)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.fit import Fit, ratio, sum_of_squares
from mvlr_engine.fitting.rows import project, project_design, row_values
from mvlr_engine.inference.linear_test import Departure
from mvlr_engine.inference.terms import term_departures
from mvlr_engine.support.arrays import Floats, Mask
from mvlr_engine.support.blocks import totals
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail

MOST_RESTRICTIONS = 1000  # a Wald test inverts a matrix of this side


def hac_lags(rows: int) -> int:
    """Newey and West's rule of thumb."""
    return int(4 * (rows / 100) ** (2 / 9))


def robust_variances(fit: Fit, directions: Floats) -> Floats:
    """The variance of each entry of directions·effects: directions × responses."""

    def of_block(basis: Floats, residuals: Floats, own: slice) -> list[Floats]:
        along = directions @ basis
        scores = (_windowed(fit, along * each, own) for each in residuals)
        return [np.array([np.einsum("ij,ij->i", each, each) for each in scores]).T]

    variances = _summed(fit, of_block, 4 * len(directions) + fit.source.width)[0]
    variances[_rests_on_one_row(fit, directions)] = np.nan
    return variances


@dataclass(frozen=True, eq=False)
class WaldTests:
    chi2: Floats
    f: Floats
    df1: Floats
    df2: Floats
    p: Floats


def wald_tests(fit: Fit, departures: Sequence[Departure], combinations: Sequence[Floats]) -> WaldTests:
    """Joint tests with the robust covariance. Each hypothesis has its M, whose columns have independent errors.

    The F form is Hotelling's, which allows for the covariance being estimated.
    """
    sizes = np.array([each.effects.size for each in departures], float)
    feasible = [
        i
        for i, each in enumerate(departures)
        if 0 < sizes[i] <= min(MOST_RESTRICTIONS, fit.df) and not _rests_on_one_row(fit, each.directions).any()
    ]

    def of_block(basis: Floats, residuals: Floats, own: slice) -> list[Floats]:
        def products(i: int) -> Floats:
            scores = (departures[i].directions @ basis)[:, None] * (combinations[i].T @ residuals)
            windows = _windowed(fit, scores.reshape(-1, basis.shape[1]), own)
            return windows @ windows.T

        return [products(i) for i in feasible]

    chi2 = np.full(len(departures), np.nan)
    covariances = _summed(fit, of_block, int(sizes[feasible].max())) if feasible else []
    for i, covariance in zip(feasible, covariances, strict=True):
        variances, axes = np.linalg.eigh(covariance)
        if variances[0] > 1e-12 * variances[-1]:
            chi2[i] = np.sum((departures[i].effects.ravel() @ axes) ** 2 / variances)
    df1 = np.where(np.isnan(chi2), np.nan, sizes)
    df2 = fit.df - df1 + 1
    f = chi2 * df2 / (fit.df * df1)
    return WaldTests(chi2, f, df1, df2, f_tail(f, df1, df2))


@cached
def term_wald_tests(fit: Fit) -> WaldTests:
    """In the order of `term_labels`."""
    whitener = fit.whitener()
    whitener = np.empty((fit.m, 0)) if whitener is None else whitener
    departures = [Departure(each.effects @ whitener, each.directions) for each in term_departures(fit)]
    return wald_tests(fit, departures, [whitener] * len(departures))


def _summed(fit: Fit, of_block: Callable[[Floats, Floats, slice], list[Floats]], width: int) -> list[Floats]:
    """Add up `of_block` over the rows in time order. It gets Qᵀ and the scaled residuals, and the windows it owns."""
    hac = fit.model.standard_errors == "HAC"
    lags = hac_lags(fit.n) if hac else 0
    root_weights = fit.sample.root_weights()

    def work(span: slice) -> list[Floats]:
        first = max(0, span.start - lags)
        rows = fit.sample.in_time(slice(first, span.stop))
        basis, residuals = project(fit, rows)
        weights = 1.0 if root_weights is None else root_weights[rows] ** 2
        if hac:
            scale = np.sqrt(ratio(fit.n, fit.df * (lags + 1)))
        else:
            scale = np.nan_to_num(ratio(1.0, 1 - sum_of_squares(basis) * weights))
            scale[scale > 1e10] = 0
        # The last block also owns the windows that run off the end.
        own = slice(span.start - first, None if span.stop == fit.n else span.stop - first)
        return of_block(basis, residuals * (weights * scale), own)

    return totals(work, fit.n, width, "Finding robust errors")


def _windowed(fit: Fit, scores: Floats, own: slice) -> Floats:
    """For HAC, sums over each run of L + 1 rows: their cross-products are the Bartlett-weighted autocovariances."""
    if fit.model.standard_errors != "HAC":
        return scores
    lags, rows = hac_lags(fit.n), scores.shape[1]
    running = np.zeros((len(scores), rows + 2 * lags + 1))
    np.cumsum(scores, axis=1, out=running[:, lags + 1 : lags + 1 + rows])
    running[:, lags + 1 + rows :] = running[:, lags + rows, None]
    return running[:, lags + 1 :][:, own] - running[:, : -lags - 1][:, own]


def _rests_on_one_row(fit: Fit, directions: Floats) -> Mask:
    """A row with leverage 1 has no residual, so nothing that depends on it has a robust variance."""
    lone = np.flatnonzero(row_values(fit).leverage == 1)
    if not len(lone):
        return np.zeros(len(directions), bool)
    basis = project_design(fit, lone)
    cosines = ratio(directions @ basis, np.outer(np.linalg.norm(directions, axis=1), np.linalg.norm(basis, axis=0)))
    rests: Mask = np.any(np.abs(cosines) > 1e-7, axis=1)
    return rests
