"""Tests of whether a row's errors depend on those of the rows before it. One pass in time order serves them all."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.diagnostics.statistics.dependence import durbin_watson
from mvlr_engine.diagnostics.statistics.outcome import Outcome, why_not_joint
from mvlr_engine.diagnostics.statistics.residuals import (
    centred_whitening,
    orthonormal,
    scaled,
    scaled_means,
    summed,
    whitening,
)
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.inference.linear_test import WILKS, four_statistics
from mvlr_engine.support.algebra import by_lag, ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached
from mvlr_engine.support.sampling import spread_out

MOST_RESPONSES = 100
MOST_LAGS = 24  # two years of months, or a day of hours
NEAR_LAGS, SAMPLED = 4, 20_000
SLIGHT_DESIGN = 0.002  # with fewer coefficients for each row, fitting cannot itself correlate the residuals visibly


@dataclass(frozen=True, eq=False)
class Serial:
    autocorrelations: Floats
    """m × lags, from lag 1."""
    expected: Floats
    """At each lag, the autocorrelation that fitting alone gives the residuals of independent errors."""
    cross_correlations: Floats
    """m × m: of each response (down) with each in the row before (across)."""
    durbin_watson: Outcome
    ljung_box: Outcome
    breusch_godfrey: Outcome
    hosking: Outcome


@cached
def serial_tests(fit: LeastSquares) -> Serial:
    n, means, whiten = fit.n, scaled_means(fit), whitening(fit, MOST_RESPONSES)
    pooled_lags, fitted_lags = max(1, min(10, n // 5)), max(1, min(4, fit.df // (4 * fit.m)))
    lags = max(2, min(MOST_LAGS, n // 4))

    def tally(span: slice) -> list[Floats]:
        """Each array starts `lags` rows early, with zeros before the first row of all."""
        rows = fit.sample.in_time(slice(max(span.start - lags, 0), span.stop))
        basis, residuals = orthonormal(fit, rows), scaled(fit, rows)
        # The row of ones collects the sums by which the lagged products can be centred afterwards.
        white = np.vstack([whiten @ residuals, np.ones(residuals.shape[1])])
        centred: Floats = residuals - means
        if not span.start:
            basis, white, centred = (np.hstack([np.zeros((len(a), lags)), a]) for a in (basis, white, centred))
        steps, moves = np.diff(basis), np.diff(centred)
        if not span.start:
            steps[:, lags - 1] = moves[:, lags - 1] = 0

        basis, white, centred = (by_lag(each, lags) for each in (basis, white, centred))
        steps, moves = by_lag(steps, lags - 1), by_lag(moves, lags - 1)
        # All the lags go into one product, which is quicker, and long enough for numpy to let other threads run.
        count, size, length = max(pooled_lags, fitted_lags), *white.shape[1:]
        earlier = white[1 : 1 + count].reshape(-1, length)
        along = np.dot(basis[0], earlier[: fitted_lags * size].T).reshape(fit.rank, fitted_lags, size)
        return [
            np.vecdot(centred[0], centred).T,
            np.vecdot(basis[0], basis).sum(axis=1) if fit.rank > SLIGHT_DESIGN * n else np.zeros(lags + 1),
            np.dot(centred[0], centred[1].T),
            np.vecdot(moves[0], moves[0]),
            np.dot(steps[0], steps[0].T),
            np.vecdot(steps[0], steps[1]).sum(),
            np.dot(earlier, white[0].T).reshape(-1, size, size).mT,
            along[..., :-1].reshape(fit.rank, fitted_lags * len(whiten)),
        ]

    own, design, crossed, moves, step_products, step_lag, lagged, along = summed(
        fit, tally, 3 * fit.xy.width, "Checking independence"
    )
    norms = np.sqrt(own[:, :1] * (own[:, :1] > 1e-20 * n))
    autocorrelations = ratio(own[:, 1:], norms**2)
    d = np.where(fit.sigma() > 0, moves / n, np.nan)
    exact = n < durbin_watson.EXACT_BELOW
    p = durbin_watson.exact_p(fit, d) if exact else durbin_watson.approximate_p(fit, d, step_products, float(step_lag))
    lag_weights = ratio(1.0, n - np.arange(1.0, pooled_lags + 1))
    ljung_box = n * (n + 2) * autocorrelations[:, :pooled_lags] ** 2 @ lag_weights
    reason = why_not_joint(fit, MOST_RESPONSES)
    return Serial(
        autocorrelations,
        ratio(-design[1:], fit.df),
        ratio(crossed, norms * norms.T),
        Outcome(d, p),
        Outcome.chi2(ljung_box, pooled_lags, pooled_lags),
        Outcome(reason=reason) if reason else _breusch_godfrey(fit, whiten, lagged[:fitted_lags, :-1, :-1], along),
        Outcome(reason=reason) if reason else _hosking(fit, whiten, lagged[:pooled_lags], lag_weights),
    )


def spread_inflation(fit: LeastSquares) -> Floats:
    """For each response, how many times as variable an autocorrelation is because wide rows lie side by side."""
    order = np.arange(fit.n)[fit.sample.in_time()]
    starts = spread_out(fit.n - NEAR_LAGS, SAMPLED)
    first, *later = (np.square(scaled(fit, order[starts + lag])) for lag in range(NEAR_LAGS + 1))
    return np.asarray(np.fmax(np.mean(first * np.mean(later, axis=0), axis=1), 1))


def _hosking(fit: LeastSquares, whiten: Floats, lagged: Floats, lag_weights: Floats) -> Outcome:
    change = centred_whitening(fit, MOST_RESPONSES) @ np.hstack([np.linalg.inv(whiten), -scaled_means(fit)])
    squares = np.square(change @ lagged @ change.T).sum(axis=(1, 2))
    return Outcome.chi2(squares @ lag_weights, fit.m**2 * len(lagged), len(lagged))


def _breusch_godfrey(fit: LeastSquares, whiten: Floats, lagged: Floats, along: Floats) -> Outcome:
    """The lags' own cross-products are those already summed, less the rows that lagging pushes off the end."""
    lags, m, n = len(lagged), fit.m, fit.n
    if fit.df - m * lags < m:
        return Outcome(reason="there are too few rows")
    by_gap = [n * np.eye(m), *lagged]
    products = np.block([[by_gap[b - a] if a <= b else by_gap[a - b].T for b in range(lags)] for a in range(lags)])
    last = np.hstack([whiten @ scaled(fit, fit.sample.in_time(slice(n - lags, n))), np.zeros((m, lags))])
    overhang = np.vstack([last[:, lags - lag : 2 * lags - lag] for lag in range(1, lags + 1)])
    variances, axes = np.linalg.eigh(products - overhang @ overhang.T - along.T @ along)
    usable = variances > 1e-12 * n
    effects = np.hstack(list(lagged)) @ axes[:, usable] / np.sqrt(n * variances[usable])
    shares = np.minimum(np.linalg.svd(effects, compute_uv=False) ** 2, 1 - 1e-15)
    test = four_statistics([shares / (1 - shares)], m, [m * lags], fit.df - m * lags)
    f, p, df1, df2, wilks = (each[0, WILKS] for each in (test.f, test.p, test.df1, test.df2, test.value))
    return Outcome(f, p, df1, df2, lags, wilks)
