"""Tests of whether the errors are normal, each alone and all together."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.diagnostics.statistics import shapiro
from mvlr_engine.diagnostics.statistics.outcome import Outcome, normal_two_sided, why_not_joint
from mvlr_engine.diagnostics.statistics.residuals import EVERY, centred_whitening, scaled, scaled_means, summed
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.support.algebra import ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached

MOST_RESPONSES = 60


@dataclass(frozen=True, eq=False)
class Shape:
    skewness: Floats
    excess_kurtosis: Floats
    shapiro_wilk: Outcome
    jarque_bera: Outcome
    mardia_skewness: Outcome
    mardia_kurtosis: Outcome


@cached
def shape_tests(fit: LeastSquares) -> Shape:
    n, m, means, whiten = fit.n, fit.m, scaled_means(fit), centred_whitening(fit, MOST_RESPONSES)

    def tally(span: slice) -> list[Floats]:
        centred = scaled(fit, span) - means
        squares, white = centred * centred, whiten @ centred
        distances = sum_of_squares(white)
        # Third moments are symmetric, so each is summed only with its lowest index first.
        thirds = [np.dot(white[i:] * white[i], white[i:].T) for i in range(len(white))]
        powers = [squares.sum(axis=1), np.vecdot(squares, centred), np.vecdot(squares, squares)]
        return [np.array(powers), distances @ distances, *thirds]

    (second, third, fourth), distances, *thirds = (
        total / n for total in summed(fit, tally, 4 * m, "Checking normality")
    )
    second = second * (second > 1e-20)
    skewness, kurtosis = ratio(third, second**1.5), ratio(fourth, second**2) - 3
    if shapiro.FEWEST_ROWS <= n <= shapiro.MOST_ROWS:
        shapiro_wilk = Outcome(*shapiro.shapiro_wilk((scaled(fit, EVERY) - means) * (second[:, None] > 0)))
    else:
        shapiro_wilk = Outcome(np.full(m, np.nan), reason=f"it needs 3 to {shapiro.MOST_ROWS:,} rows")
    each = (skewness, kurtosis, shapiro_wilk, Outcome.chi2(n * (skewness**2 / 6 + kurtosis**2 / 24), 2))
    if reason := why_not_joint(fit, MOST_RESPONSES):
        return Shape(*each, Outcome(reason=reason), Outcome(reason=reason))
    # In the full array a moment occurs once, three or six times, as its indices are alike or differ.
    b1 = sum(t[0, 0] ** 2 + 3 * np.sum(t[0, 1:] ** 2) + 3 * np.sum(t[1:, 1:] ** 2) for t in thirds)
    z = (distances - m * (m + 2)) / np.sqrt(8 * m * (m + 2) / n)
    mardia_skewness = Outcome.chi2(n * b1 / 6, m * (m + 1) * (m + 2) / 6, raw=b1)
    return Shape(*each, mardia_skewness, Outcome(z, normal_two_sided(z), raw=distances))
