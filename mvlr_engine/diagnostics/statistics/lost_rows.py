"""Whether the rows that were lost to blanks differ from those that were fitted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import NO_LEVEL
from mvlr_engine.fitting.design import design_block
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.rows import can_be_predicted
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.distributions import chi2_tail, f_tail, t_two_sided
from mvlr_engine.support.sampling import spread_out

FEWEST_LOST = 5
SAMPLED = 100_000


@dataclass(frozen=True, eq=False)
class Differences:
    """One for each column compared. The size is in standard deviations."""

    p: Floats
    size: Floats


def residual_differences(fit: LeastSquares, lost: Indices) -> tuple[Differences, Differences]:
    """Whether the model misses the responses that the lost rows do have: on average, and anywhere (Chow's test).

    Losing rows according to their predictors biases nothing, and leaves both at 0.
    """
    lost = lost[spread_out(len(lost), SAMPLED)]
    lost = lost[can_be_predicted(fit, lost)]
    block = design_block(fit.sample, fit.design, lost)
    block *= 1.0 if fit.model.weights is None else np.sqrt(fit.data[fit.model.weights].values[lost])
    x, found = block[: fit.design.width].T, np.full((4, fit.m), np.nan)
    for j, residuals in enumerate(block[fit.design.width :] - (x @ fit.coefficients).T):
        seen = ~np.isnan(residuals)
        if (count := int(seen.sum())) < FEWEST_LOST or not fit.sigma()[j] > 0:
            continue
        residuals, directions = residuals[seen], x[seen] @ fit.r_inverse
        variance, noise = fit.sigma()[j] ** 2, np.sum(directions.mean(axis=0) ** 2)
        t = residuals.mean() / np.sqrt(max(residuals.var(ddof=1), variance) / count + variance * noise)
        axes, lengths, _ = np.linalg.svd(directions, full_matrices=False)
        usable = lengths > 1e-8 * lengths[0]
        along, rank = residuals @ axes[:, usable], int(usable.sum())
        spread = max(np.sum((residuals - axes[:, usable] @ along) ** 2) / max(count - rank, 1), variance)
        chow = np.sum(along**2 / (spread + variance * lengths[usable] ** 2))
        sizes = residuals.mean() / fit.sigma()[j], np.sqrt(max(chow - rank, 0) / count)
        found[:, j] = t_two_sided(t, fit.df), sizes[0], f_tail(chow / rank, rank, fit.df), sizes[1]
    return Differences(found[0], found[1]), Differences(found[2], found[3])


def column_differences(fit: Fit, names: Sequence[str], lost: Indices) -> Differences:
    """Welch's test of each number, and Pearson's χ² of each factor, between the lost rows and the fitted ones."""
    found = np.full((2, len(names)), np.nan)
    samples = [each[spread_out(len(each), SAMPLED)] for each in (lost, fit.sample.positions())]
    for i, name in enumerate(names):
        factor = fit.design.factors.get(name)
        theirs, ours = (factor.codes(each) if factor else fit.data[name].values[each] for each in samples)
        theirs = theirs[theirs != NO_LEVEL] if factor else theirs[~np.isnan(theirs)]
        if len(theirs) < FEWEST_LOST or np.ptp(ours) == 0:
            continue
        if factor:
            counts = np.array([np.bincount(each, minlength=len(factor.levels)) for each in (theirs, ours)])
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
            chi2 = np.sum((counts - expected) ** 2 / expected)
            found[:, i] = chi2_tail(chi2, len(factor.levels) - 1), np.sqrt(chi2 * (1 / len(theirs) + 1 / len(ours)))
        else:
            gap, variance = theirs.mean() - ours.mean(), ours.var(ddof=1)
            t = gap / np.sqrt(max(theirs.var(ddof=1), variance) / len(theirs) + variance / len(ours))
            found[:, i] = t_two_sided(t, len(ours) - 1), gap / np.sqrt(variance)
    return Differences(*found)
