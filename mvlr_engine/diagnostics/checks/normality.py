"""Whether the errors are normal, each alone and all together. It is judged on residuals, never on raw responses."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.diagnostics.checks.remedies import logs, review
from mvlr_engine.diagnostics.checks.unusual import unusual_rows
from mvlr_engine.diagnostics.checks.verdicts import Finding, Sign, Verdict, all_clear, named, weigh
from mvlr_engine.diagnostics.statistics import shapiro
from mvlr_engine.diagnostics.statistics.outcome import Outcome, normal_two_sided, require_residuals, why_not_joint
from mvlr_engine.diagnostics.statistics.residuals import EVERY, centred_whitening, scaled, scaled_means, summed
from mvlr_engine.fitting.fit import Fit, ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached

MOST_RESPONSES = 60
NOTICEABLE, SERIOUS = 0.5, 1.0  # skewness, or half the excess kurtosis
ROWS_THAT_FORGIVE = 250  # for each coefficient: estimates are then nearly normal whatever the errors are


@dataclass(frozen=True, eq=False)
class Shape:
    skewness: Floats
    excess_kurtosis: Floats
    shapiro_wilk: Outcome
    jarque_bera: Outcome
    mardia_skewness: Outcome
    mardia_kurtosis: Outcome


@cached
def shape_tests(fit: Fit) -> Shape:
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


def judge_normality(fit: Fit) -> Finding:
    require_residuals(fit)
    found, m = shape_tests(fit), fit.m
    skewed = np.abs(found.skewness) >= np.abs(found.excess_kurtosis) / 2
    each = found.shapiro_wilk if fit.n <= shapiro.MOST_ROWS else found.jarque_bera
    # Mardia's kurtosis runs low in small samples, so only heavy tails count.
    heaviness = np.maximum(found.mardia_kurtosis.raw - m * (m + 2), 0) / (2 * m)
    signs = (
        Sign(each.p, np.where(skewed, found.skewness, found.excess_kurtosis / 2)),
        Sign(found.mardia_skewness.p, np.sqrt(6 * found.mardia_skewness.excess() / (fit.n * m))),
        Sign(np.where(heaviness == 0, 1.0, found.mardia_kurtosis.p), heaviness),
    )
    weighing = weigh(signs, NOTICEABLE, SERIOUS)
    if weighing.verdict is Verdict.OK:
        return all_clear(fit, "skew or heavy tails in the residuals", weighing.detected)

    responses, outliers = weighing.flagged[0].tolist(), unusual_rows(fit).outliers
    if responses:
        shapes = [_shape(found.skewness[j], found.excess_kurtosis[j]) for j in responses]
        shape = shapes[0] if len(set(shapes)) == 1 else "not bell-shaped"
        statement = f"The residuals of {named(fit, responses)} are {shape}"
    else:
        statement = f"Taken together, the residuals of {named(fit, range(m))} are not normal"
    if len(outliers) == 1:
        statement += f", most of all in {fit.data.row_name(fit.sample.positions()[outliers[0]])}"
    remedies = (*logs(fit, [fit.responses[j] for j in responses if found.skewness[j] > 0]), *review(fit, outliers))
    if fit.n >= ROWS_THAT_FORGIVE * max(fit.rank, 2):
        message = f"{statement}: with this many rows the tests still hold, but prediction intervals do not."
        return Finding(Verdict.CAUTION, message, remedies, allowed_for=True)
    return Finding(weighing.verdict, f"{statement}, so p-values and prediction intervals may be off.", remedies)


def _shape(skewness: float, kurtosis: float) -> str:
    if abs(skewness) >= NOTICEABLE and skewness**2 >= kurtosis / 4:
        return f"skewed towards {'high' if skewness > 0 else 'low'} values"
    return "heavy-tailed" if kurtosis > 0 else "flat-topped or in clusters"
