"""The one test, of L·B·M = C, and its four statistics."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.algebra import cross_products, ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.distributions import f_tail

TESTS = ("pillai", "wilks", "hotelling_lawley", "roy")
WILKS = TESTS.index("wilks")


@dataclass(frozen=True, eq=False)
class LinearHypothesis:
    """L·B·M = C, with L recombined into independent pieces of equal precision."""

    effects: Floats
    """L·B·M − C: q × combinations, with effectsᵀ·effects = H."""
    directions: Floats
    """q × k, orthonormal: L·R⁻¹, which is each piece as a combination of the fit's effects."""
    combinations: Floats | None = None
    """M; None for all the responses as they are."""

    @property
    def df(self) -> int:
        return len(self.effects)

    def sscp(self) -> Floats:
        """H."""
        return cross_products(self.effects, self.effects)

    def last(self, count: int) -> "LinearHypothesis":
        """The last pieces test the last rows of L, given that the earlier rows hold."""
        first = self.df - count
        return LinearHypothesis(self.effects[first:], self.directions[first:], self.combinations) if first else self

    def about(self, combinations: Floats) -> "LinearHypothesis":
        """The same claim for some combinations of its own."""
        every = combinations if self.combinations is None else self.combinations @ combinations
        return LinearHypothesis(self.effects @ combinations, self.directions, every)

    def combined(self, values: Floats) -> Floats:
        """Mᵀ·values, for values with a row for each response."""
        return values if self.combinations is None else self.combinations.T @ values

    def involves(self, responses: int) -> Indices:
        """Those of so many responses that have a weight in M."""
        return np.flatnonzero(self.combined(np.eye(responses)).any(axis=0))


def error_whitener(fit: Fit, hypothesis: LinearHypothesis) -> Floats | None:
    """U with U·Uᵀ = (MᵀEM)⁻¹, or None if that is singular."""
    if hypothesis.combinations is None:
        return fit.whitener()
    upper = np.linalg.qr(fit.sscp_factor @ hypothesis.combinations).R
    return np.linalg.inv(upper) if np.count_nonzero(upper.diagonal()) == upper.shape[1] else None


def linear_hypothesis(
    fit: Fit, rows: Floats, combinations: Floats | None = None, target: Floats | float = 0.0
) -> LinearHypothesis:
    """H = (LBM − C)ᵀ(LVLᵀ)⁻¹(LBM − C), for L = `rows`, estimable and of full rank; M = `combinations`; C = `target`."""
    used = np.flatnonzero(rows.any(axis=0))  # a term's rows are nearly all zeros
    weights = rows.take(used, axis=1)
    estimates, spread = weights.dot(fit.coefficients.take(used, axis=0)), weights.dot(fit.r_inverse.take(used, axis=0))
    gap = (estimates if combinations is None else estimates @ combinations) - target
    if len(rows) <= 1:
        norm = math.sqrt(np.vdot(spread, spread)) or 1.0
        return LinearHypothesis(gap / norm, spread / norm, combinations)
    directions, upper = np.linalg.qr(spread.T)
    return LinearHypothesis(np.linalg.inv(upper).T @ gap, directions.T, combinations)


def added_by(fit: Fit, pieces: slice) -> LinearHypothesis:
    """What some kept columns add to those before them. The fit's own effects are that already."""
    effects = fit.effects[pieces]
    return LinearHypothesis(effects, np.eye(len(effects), fit.rank, pieces.start))


def wald_statistic(hypothesis: LinearHypothesis, covariance: Floats) -> float:
    """tᵀ·cov(t)⁻¹·t for t = L·B·M − C; NaN if the covariance is singular."""
    scale = np.sqrt(covariance.diagonal())
    if not (scale > 0).all():
        return np.nan
    variances, axes = np.linalg.eigh(covariance / scale / scale[:, None])
    along = hypothesis.effects.ravel() / scale @ axes
    return float(np.sum(along**2 / variances)) if variances[0] > 1e-12 * variances[-1] else np.nan


def relative_eigenvalues(effects: Floats, whitener: Floats | None) -> Floats:
    """Those of E⁻¹H that can differ from 0, largest first; none if E is singular."""
    if whitener is None or not len(effects):
        return np.empty(0)
    whitened = effects @ whitener
    if min(whitened.shape) == 1:
        return np.array([np.vdot(whitened, whitened)])
    return np.asarray(np.linalg.svd(whitened, compute_uv=False) ** 2)


@dataclass(frozen=True, eq=False)
class Manova:
    """Each array is hypotheses × TESTS."""

    value: Floats
    f: Floats
    df1: Floats
    df2: Floats
    p: Floats
    partial_eta2: Floats


def four_statistics(
    eigenvalues: Sequence[Floats], responses: Sequence[int] | int, df_hypothesis: Sequence[int], df_error: float
) -> Manova:
    """Pillai, Wilks, Hotelling-Lawley and Roy for several hypotheses at once, with R's F approximations."""
    counts = np.array([len(values) for values in eigenvalues], int)
    padded = np.zeros((len(eigenvalues), counts.max(initial=1)))
    exists = np.arange(padded.shape[1]) < counts[:, None]
    padded[exists] = np.concatenate([np.empty(0), *eigenvalues])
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
    return Manova(value, f, df1, df2, f_tail(f, df1, df2), eta2)


def manova(fit: Fit, hypotheses: Sequence[LinearHypothesis]) -> Manova:
    """The four statistics of each hypothesis, from the eigenvalues of (MᵀEM)⁻¹H."""
    eigenvalues = [relative_eigenvalues(each.effects, error_whitener(fit, each)) for each in hypotheses]
    sizes = [each.effects.shape[1] for each in hypotheses]
    return four_statistics(eigenvalues, sizes, [each.df for each in hypotheses], fit.df)
