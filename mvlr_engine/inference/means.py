"""Marginal means of a factor, and Tukey's comparisons between them."""

from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.design import multiply_powers
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import Estimates, estimates
from mvlr_engine.inference.studentized_range import range_quantile, range_tail
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.caching import cached, cached_per
from mvlr_engine.support.distributions import coarse_df

MOST_DISTINCT_DF = 50

Within = tuple[str, int] | None
"""Another factor, and the index of the level at which it is held instead of being averaged over."""


@cached
def covariate_means(fit: Fit) -> dict[str, Floats]:
    """Each number's unweighted mean over the rows used."""
    numeric = (name for name in fit.design.predictors if name not in fit.design.factors)
    return {name: np.array([fit.mean(name)]) for name in numeric}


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


def _estimates(fit: Fit, rows: Floats) -> Estimates:
    known = np.where(is_estimable(fit, rows), 1.0, np.nan)[:, None]
    return estimates(fit, rows @ fit.coefficients * known, rows @ fit.r_inverse)


@cached_per("standard_errors", "confidence")
def marginal_means(fit: Fit, name: str, within: Within) -> Estimates:
    """l·B for each level, where l is the design's row averaged as in `_level_rows`."""
    return _estimates(fit, _level_rows(fit, name, within))


@dataclass(frozen=True, eq=False)
class Pairs:
    first: Indices
    second: Indices
    difference: Estimates
    """Its p and margin are adjusted."""


def pairwise(fit: Fit, name: str, within: Within) -> Pairs:
    """Tukey's test: |t|·√2 against the studentized range, on each pair's own degrees of freedom."""
    rows = _level_rows(fit, name, within)
    first, second = np.triu_indices(len(rows), 1)
    found = _estimates(fit, rows[first] - rows[second])
    p, margin = np.full((2, *found.t.shape), np.nan)
    df = found.df if len(np.unique(found.df)) <= MOST_DISTINCT_DF else coarse_df(found.df)
    for each in np.unique(df[df > 0]).tolist():
        these = df == each
        p[these] = range_tail(np.abs(found.t[these]) * np.sqrt(2), len(rows), each)
        margin[these] = found.std_error[these] * range_quantile(fit.model.confidence, len(rows), each) / np.sqrt(2)
    return Pairs(first, second, replace(found, p=p, margin=margin))
