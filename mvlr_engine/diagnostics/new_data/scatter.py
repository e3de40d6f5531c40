"""Whether the new errors are as large as expected, go together as they did, and raise no more alarms than chance."""

import numpy as np

from mvlr_engine.diagnostics.checks.verdicts import Sign
from mvlr_engine.diagnostics.new_data.scoring import ALARM_LEVEL, Scores
from mvlr_engine.diagnostics.statistics.outcome import normal_two_sided
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.prediction import design_rows
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.distributions import chi2_tail, f_tail, special
from mvlr_engine.support.sampling import spread_out

ROWS_FOR_PAIRS = 200
FEWEST_FOR_CORRELATION = 8
UNLUCKY = 0.005  # the chance that Σ̂ is smaller still than the count of alarms allows for


def independent_rows(fit: Fit, scores: Scores, rows: Indices) -> tuple[Floats, Floats]:
    """For each response, how many independent, normal rows the new and the fitted ones are worth for a variance."""
    some, baseline = rows[spread_out(len(rows), ROWS_FOR_PAIRS)], scores.baseline
    directions = design_rows(fit, scores.rows.data, scores.rows.positions[some]) @ fit.r_inverse
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    common = np.nan_to_num(ratio(directions, lengths)) * np.sqrt(scores.shared[some, None])
    squares = (common @ common.T) ** 2  # of the correlations that one set of estimates gives the errors of two rows
    shared = (squares.sum() - squares.trace()) / max(len(some) * (len(some) - 1), 1) * (len(rows) - 1)
    new = baseline.inflation(len(rows), None if scores.groups is None else scores.groups[rows], of_squares=True)
    tails = baseline.tails()
    fitted = (fit.n - fit.rank) / (baseline.inflation(fit.n, of_squares=True) * tails)
    return len(rows) / (new * tails + shared), np.minimum(fitted, fit.df)


def spread_test(scores: Scores, rows: Indices, worth: tuple[Floats, Floats]) -> Sign:
    """An F test for each response. Its size is how many times as large as expected the errors are."""
    squares = np.mean(scores.standardised[rows] ** 2, axis=0)
    return Sign(f_tail(squares, *worth), np.sqrt(squares))


def correlation_test(scores: Scores, rows: Indices, worth: tuple[Floats, Floats]) -> tuple[Sign, Floats]:
    """Fisher's z for each pair of responses, whose change is the size; and the new correlations."""
    centred = scores.standardised[rows] - scores.standardised[rows].mean(axis=0)
    centred = ratio(centred, np.linalg.norm(centred, axis=0))
    now, before = (each.clip(-0.9999, 0.9999) for each in (centred.T @ centred, scores.baseline.correlation))
    change = np.arctanh(now) - np.arctanh(before)
    variance = 1 / np.maximum(worth[0] - 3, 1) + 1 / np.maximum(worth[1] - 2, 1)
    p = normal_two_sided(change / np.sqrt(np.maximum.outer(variance, variance)))
    return Sign(
        np.where(np.tri(len(p), dtype=bool) | (min(len(rows), scores.chart.df) < FEWEST_FOR_CORRELATION), np.nan, p),
        change,
    ), now


def alarms_test(scores: Scores, rows: Indices, worth: tuple[Floats, Floats]) -> Sign:
    """A binomial test, against the rate that an unluckily small Σ̂, or the fitted rows' own tails, would give.

    Its size is how many times the usual rate the alarms come at.
    """
    chart, limit, fitted = scores.chart, scores.chart.limit(), scores.fitted_t_squared
    spare = chart.df - chart.dimensions + 1
    # The errors in Σ̂ partly cancel over the responses.
    pooled = spare * np.sqrt(chart.dimensions)
    shrunk = special().chdtri(pooled, 1 - UNLUCKY) / pooled * spare / chart.df
    own = np.count_nonzero(fitted > limit)
    unlucky = float(chi2_tail(limit * shrunk, chart.dimensions)) * chart.responses / chart.dimensions
    rate = min(max(unlucky, ALARM_LEVEL, (own + 2 * np.sqrt(own)) / len(fitted)), 0.99)
    count, share = np.count_nonzero(scores.t_squared[rows] > limit), worth[0].min() / len(rows)
    p = special().betainc(count * share, (len(rows) - count) * share + 1, rate) if count else 1.0
    return Sign(float(p), count / len(rows) / ALARM_LEVEL)
