"""Marginal means of a factor, and Tukey's comparisons between them."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.design import multiply_powers
from mvlr_engine.fitting.fit import Fit, ratio
from mvlr_engine.inference.coefficients import classical_errors
from mvlr_engine.inference.studentized_range import range_quantile, range_tail
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import t_multiplier

Within = tuple[str, int] | None
"""Another factor, and the index of the level at which it is held instead of being averaged over."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """Each array is combinations × responses, NaN where the data cannot estimate the combination."""

    estimate: Floats
    std_error: Floats
    margin: Floats


def estimates(fit: Fit, rows: Floats, multiplier: float) -> Estimates:
    known = np.where(is_estimable(fit, rows), 1.0, np.nan)[:, None]
    errors = classical_errors(fit, rows) * known
    return Estimates(rows @ fit.coefficients * known, errors, errors * multiplier)


@cached
def covariate_means(fit: Fit) -> dict[str, Floats]:
    numeric = (name for name in fit.design.predictors if name not in fit.design.factors)
    return {name: fit.sample.values(name).mean(keepdims=True) for name in numeric}


def _level_rows(fit: Fit, name: str, within: Within) -> Floats:
    """For each level, the design's row averaged equally over the other factors, with covariates at their means."""
    design, count = fit.design, len(fit.design.factors[name].levels)
    shares = {other: np.full((count, len(each.levels)), 1 / len(each.levels)) for other, each in design.factors.items()}
    shares[name] = np.eye(count)
    if within:
        shares[within[0]] = np.eye(shares[within[0]].shape[1])[[within[1]] * count]
    rows = np.ones((count, design.width))
    for block in design.blocks:
        cells = np.ones((count, 1)) * multiply_powers(block, covariate_means(fit))
        for other, levels in block.levels.items():
            cells = (shares[other][:, levels, None] * cells[:, None, :]).reshape(count, -1)
        rows[:, block.columns] = cells
    return rows


@cached
def marginal_means(fit: Fit, name: str, within: Within) -> Estimates:
    return estimates(fit, _level_rows(fit, name, within), t_multiplier(fit.model.confidence, fit.df))


@dataclass(frozen=True, eq=False)
class Pairs:
    first: Indices
    second: Indices
    difference: Estimates
    t: Floats
    p: Floats


def pairwise(fit: Fit, name: str, within: Within) -> Pairs:
    rows = _level_rows(fit, name, within)
    first, second = np.triu_indices(len(rows), 1)
    testable = fit.df > 0 and len(rows) > 1
    multiplier = range_quantile(fit.model.confidence, len(rows), fit.df) / np.sqrt(2) if testable else np.nan
    difference = estimates(fit, rows[first] - rows[second], multiplier)
    t = ratio(difference.estimate, difference.std_error)
    return Pairs(first, second, difference, t, range_tail(np.abs(t) * np.sqrt(2), len(rows), fit.df) if testable else t)
