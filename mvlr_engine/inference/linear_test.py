"""The one test, of L·B·M = C, and its four statistics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.fit import Fit, cross_products, ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import f_tail

TESTS = ("pillai", "wilks", "hotelling_lawley", "roy")
WILKS = TESTS.index("wilks")


@dataclass(frozen=True, eq=False)
class Departure:
    """How far the estimates lie from a hypothesis, in independent pieces of equal precision."""

    effects: Floats
    """q × responses, with effectsᵀ·effects = H."""
    directions: Floats
    """q × k, orthonormal: each piece as a combination of the fit's effects."""

    @property
    def df(self) -> int:
        return len(self.effects)

    def sscp(self) -> Floats:
        return cross_products(self.effects, self.effects)

    def last(self, count: int) -> "Departure":
        """The last pieces test the last rows of L, given that the earlier rows hold."""
        return Departure(self.effects[self.df - count :], self.directions[self.df - count :])


def departure(fit: Fit, rows: Floats, combinations: Floats | None = None, target: Floats | float = 0.0) -> Departure:
    """For L = `rows`, estimable and of full rank; M = `combinations`; C = `target`."""
    used = np.flatnonzero(rows.any(axis=0))  # a term's rows are nearly all zeros
    estimates = rows[:, used] @ fit.coefficients[used]
    gap = (estimates if combinations is None else estimates @ combinations) - target
    spread = rows[:, used] @ fit.root[used]
    if len(rows) <= 1:
        norm = np.sqrt(np.vdot(spread, spread)) or 1.0
        return Departure(gap / norm, spread / norm)
    directions, upper = np.linalg.qr(spread.T)
    return Departure(np.linalg.inv(upper).T @ gap, directions.T)


def added_by(fit: Fit, pieces: slice) -> Departure:
    """What some kept columns add to those before them. The fit's own effects are that already."""
    effects = fit.effects[pieces]
    return Departure(effects, np.eye(len(effects), fit.rank, pieces.start))


def eigenvalues(effects: Floats, whitener: Floats | None) -> Floats:
    """Those of E⁻¹H that can differ from 0, largest first; none if E is singular."""
    if whitener is None or not len(effects):
        return np.empty(0)
    whitened = effects @ whitener
    if min(whitened.shape) == 1:
        return np.array([np.vdot(whitened, whitened)])
    return np.asarray(np.linalg.svd(whitened, compute_uv=False) ** 2)


@dataclass(frozen=True, eq=False)
class Statistics:
    """Each array is hypotheses × TESTS."""

    value: Floats
    f: Floats
    df1: Floats
    df2: Floats
    p: Floats
    partial_eta2: Floats


def four_statistics(
    roots: Sequence[Floats], responses: Sequence[int] | int, df_hypothesis: Sequence[int], df_error: float
) -> Statistics:
    """Pillai, Wilks, Hotelling-Lawley and Roy for several hypotheses at once, with R's F approximations."""
    counts = np.array([len(values) for values in roots], int)
    padded = np.zeros((len(roots), counts.max(initial=1)))
    exists = np.arange(padded.shape[1]) < counts[:, None]
    padded[exists] = np.concatenate([np.empty(0), *roots])
    padded[counts == 0] = np.nan

    p, q, nu = np.asarray(responses, float), np.where(counts, df_hypothesis, np.nan), df_error
    s, larger = np.minimum(p, q), np.maximum(p, q)
    t = np.sqrt(np.maximum(p * p * q * q - 4, 1) / np.maximum(p * p + q * q - 5, 1))
    t[p * p + q * q <= 5] = 1

    # Sums of log1p and of 1/(1 + λ) keep their digits where Λ nears 1 or Pillai's trace nears s.
    pillai, unexplained = (padded / (1 + padded)).sum(1), (exists / (1 + padded)).sum(1)
    log_wilks, trace, largest = -np.log1p(padded).sum(1), padded.sum(1), padded[:, 0]
    value = np.array([pillai, np.exp(log_wilks), trace, largest]).T
    odds = np.array([ratio(pillai, unexplained), np.expm1(-log_wilks / t), trace / s, largest]).T
    eta2 = np.array([pillai / s, -np.expm1(log_wilks / s), trace / (trace + s), largest / (1 + largest)]).T
    df1 = np.array([p * q, p * q, p * q, larger]).T
    wilks_df2 = (nu - (p - q + 1) / 2) * t - (p * q - 2) / 2
    df2 = np.array([s * (nu - p + s), wilks_df2, s * (nu - p - 1) + 2, nu - larger + q]).T

    undefined = ~(df2 > 0)
    df1[undefined] = df2[undefined] = np.nan
    f = odds * df2 / df1
    return Statistics(value, f, df1, df2, f_tail(f, df1, df2), eta2)


def joint_tests(fit: Fit, departures: Sequence[Departure]) -> Statistics:
    """The four statistics for hypotheses about all the responses."""
    whitener = fit.whitener()
    roots = [eigenvalues(each.effects, whitener) for each in departures]
    return four_statistics(roots, fit.m, [each.df for each in departures], fit.df)
