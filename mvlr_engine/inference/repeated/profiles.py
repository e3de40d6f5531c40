"""Means over the levels of a repeated factor, with a line for each group, and the comparisons among them."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import Estimates
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.follow_ups.means import averaged_rows
from mvlr_engine.inference.linear_test import LinearHypothesis
from mvlr_engine.inference.repeated.terms import check_design, levels_of, membership
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import t_multiplier, t_two_sided
from mvlr_engine.support.progress import checkpoint

MOST_LINES = 12

Split = tuple[str, tuple[str, ...]]
"""A repeated factor, and what makes the lines: nothing, the other repeated factor, or one or two of the model's."""


@dataclass(frozen=True, eq=False)
class Profile:
    """l·B·M, for one row l of the design and a column of M for each point."""

    name: str
    row: Floats
    weights: Floats

    def __sub__(self, other: "Profile") -> "Profile":
        """Two lines differ either in their subjects or in their responses."""
        name = f"{self.name} − {other.name}"
        if other.weights is self.weights:
            return Profile(name, self.row - other.row, self.weights)
        return Profile(name, self.row, self.weights - other.weights)

    def changes(self) -> "Profile":
        """Later less earlier, for each pair of points."""
        earlier, later = np.triu_indices(self.weights.shape[1], 1)
        return replace(self, weights=self.weights[:, later] - self.weights[:, earlier])


def splits(fit: Fit) -> list[Split]:
    """Quick."""
    factors, within = fit.design.factors, fit.model.within
    crossed = dict.fromkeys(tuple(block.levels) for block in fit.design.blocks if len(block.levels) in (1, 2))
    groups = [by for by in crossed if 1 < math.prod(len(factors[name].levels) for name in by) <= MOST_LINES]
    others = [(name,) for name in within if len(set(within[name])) <= MOST_LINES]
    return [(factor, by) for factor in within for by in (*groups, *others, ()) if by != (factor,)]


def profiles(fit: Fit, split: Split) -> list[Profile]:
    """Averaged equally over every other factor of either kind, with numbers at their means."""
    check_design(fit)
    (factor, by), model = split, fit.model
    member = membership(model, factor)
    if by and by[0] in model.within:
        everyone, lines = (
            averaged_rows(fit, 1, {}, {})[0],
            zip(levels_of(model, by[0]), membership(model, by[0]).T, strict=True),
        )
        return [Profile(level, everyone, member * has_level[:, None]) for level, has_level in lines]
    weights, levels = member / member.sum(axis=0), [fit.design.factors[name].levels for name in by]

    def line(cell: Sequence[str]) -> Profile:
        shares = {
            name: np.array([[each == level for each in known]], float)
            for name, known, level in zip(by, levels, cell, strict=True)
        }
        return Profile(", ".join(cell), averaged_rows(fit, 1, shares, {})[0], weights)

    return list(map(line, itertools.product(*levels)))


def gaps(lines: Sequence[Profile]) -> list[Profile]:
    """Later less earlier, for each pair of lines."""
    return [second - first for first, second in itertools.combinations(lines, 2)]


def estimated(fit: Fit, lines: Sequence[Profile], adjusted: bool) -> Estimates:
    """Lines × points. Bonferroni's adjustment is over them all, since it holds whatever their covariance."""
    estimate, error, df = np.array([_estimated(fit, line) for line in lines]).transpose(1, 0, 2)
    t = ratio(estimate, error)
    count = max(int(np.isfinite(t).sum()), 1) if adjusted else 1
    margin = error * t_multiplier(1 - fit.model.alpha / count, df)
    return Estimates(estimate, error, df, t, np.minimum(count * t_two_sided(t, df), 1), margin)


def _estimated(fit: Fit, line: Profile) -> Floats:
    """Each point's estimate, standard error and df. As in a joint test, it has the fewest df of the responses in it."""
    checkpoint("Comparing means")
    found, errors, rows = np.full((3, line.weights.shape[1]), np.nan), errors_of(fit), line.row[None]
    if not is_estimable(fit, rows)[0]:
        return found
    values, directions = rows @ fit.coefficients, rows @ fit.r_inverse
    found[0] = values @ line.weights
    if fit.df:
        variances, df = np.broadcast_arrays(*errors.variances(fit, directions))
        covariance = errors.covariance(fit, LinearHypothesis(values, directions))
        variance = np.vecdot(line.weights.T, line.weights.T @ covariance)
        found[2] = np.where(line.weights != 0, np.where(np.isnan(variances), np.nan, df).T, np.inf).min(axis=0)
        found[1] = np.sqrt(np.where((variance > 1e-13 * covariance.trace()) & (found[2] > 0), variance, np.nan))
    return found
