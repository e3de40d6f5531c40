"""A number's slope at values of a column that it is multiplied by, and where that slope is clear of 0."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import Estimates, combinations
from mvlr_engine.inference.follow_ups.means import averaged_rows, covariate_means
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached_per

GRID = 41
REFINEMENTS = 2


def low_mean_high(fit: Fit, name: str) -> Floats:
    """A number's mean, less and plus one standard deviation."""
    return np.asarray(covariate_means(fit)[name] + np.array([-1, 0, 1]) * fit.sample.observed(name).std(ddof=fit.n > 1))


def span_of(fit: Fit, name: str) -> Floats:
    values = fit.sample.observed(name)
    return np.linspace(values.min(), values.max(), GRID)


def simple_slopes(fit: Fit, predictor: str, moderator: str, at: Floats | None = None) -> Estimates:
    """∂(x·B)/∂predictor at its mean: for each level of the moderator, or at some values, by default `low_mean_high`."""
    if factor := fit.design.factors.get(moderator):
        count = len(factor.levels)
        return combinations(fit, averaged_rows(fit, count, {moderator: np.eye(count)}, {}, predictor))
    at = low_mean_high(fit, moderator) if at is None else at
    return combinations(fit, averaged_rows(fit, len(at), {}, {moderator: at}, predictor))


def simple_lines(fit: Fit, predictor: str, moderator: str) -> Floats:
    """x·B across the predictor's span, at each place of `simple_slopes`: places × span × responses."""
    x, factor = span_of(fit, predictor), fit.design.factors.get(moderator)
    count = len(factor.levels) if factor else 3
    shares = {moderator: np.repeat(np.eye(count), GRID, axis=0)} if factor else {}
    values = {predictor: np.tile(x, count)} | (
        {} if factor else {moderator: low_mean_high(fit, moderator).repeat(GRID)}
    )
    rows = averaged_rows(fit, count * GRID, shares, values)
    return np.where(is_estimable(fit, rows)[:, None], rows @ fit.coefficients, np.nan).reshape(count, GRID, fit.m)


class Region(NamedTuple):
    low: float
    high: float
    sign: float
    """Of the slope; 0 where its interval holds 0, and NaN where it has none."""


@cached_per("standard_errors", "confidence")
def slope_regions(fit: Fit, predictor: str, moderator: str) -> list[list[Region]]:
    """Johnson and Neyman's, for each response: the moderator's range, cut where an end of the slope's interval is 0.

    The cuts are found by interpolation, since with robust errors or powers they have no closed form.
    """
    at = span_of(fit, moderator)
    for done in range(REFINEMENTS + 1):
        found = simple_slopes(fit, predictor, moderator, at)
        ends = np.array([found.estimate - found.margin, found.estimate + found.margin])
        side, i, j = np.nonzero((ends[:, :-1] > 0) != (ends[:, 1:] > 0))
        cuts = at[i] + (at[i + 1] - at[i]) * ends[side, i, j] / (ends[side, i, j] - ends[side, i + 1, j])
        if done < REFINEMENTS:
            at = np.union1d(at, cuts[np.isfinite(cuts)])

    def region(response: int, low: float, high: float) -> Region:
        lower, upper = (np.interp((low + high) / 2, at, end[:, response]) for end in ends)
        return Region(low, high, np.nan if np.isnan(lower) else float(lower > 0) - float(upper < 0))

    bounds = (np.unique([at[0], *cuts[(j == each) & np.isfinite(cuts)], at[-1]]).tolist() for each in range(fit.m))
    return [[region(response, *pair) for pair in pairwise(each)] for response, each in enumerate(bounds)]
