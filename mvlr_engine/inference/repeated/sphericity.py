"""The univariate F of a repeated-measures term, with the test of sphericity and the corrections for its absence."""

from typing import NamedTuple

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.linear_test import LinearHypothesis
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import chi2_tail, f_tail


class Univariate(NamedTuple):
    """The last four are NaN for a single contrast, which is always spherical."""

    f: float = np.nan
    df1: float = np.nan
    df2: float = np.nan
    partial_eta2: float = np.nan
    gg_epsilon: float = np.nan
    hf_epsilon: float = np.nan
    mauchly_w: float = np.nan
    mauchly_p: float = np.nan

    def p(self, epsilon: float = 1.0) -> float:
        return float(f_tail(self.f, self.df1 * epsilon, self.df2 * epsilon))


def error_roots(fit: Fit, hypothesis: LinearHypothesis) -> Floats:
    """The eigenvalues of MᵀEM, largest first, less some that are 0."""
    return np.asarray(np.linalg.svd(hypothesis.combined(fit.sscp_factor.T), compute_uv=False) ** 2)


def is_of_full_rank(roots: Floats, hypothesis: LinearHypothesis) -> bool:
    return len(roots) == hypothesis.effects.shape[1] and bool(roots[-1] > 1e-18 * roots[0])


def univariate(fit: Fit, hypothesis: LinearHypothesis) -> Univariate:
    """F = (tr H/q)/(tr E/ν) for d orthonormal contrasts, on qd and νd.

    Greenhouse and Geisser's ε = (tr E)²/(d·tr E²). Huynh and Feldt's has Lecoutre's (1991) correction, and stops at 1.
    """
    if not hypothesis.df or not fit.df:
        return Univariate()
    roots = error_roots(fit, hypothesis)
    (q, d), nu, explained = hypothesis.effects.shape, fit.df, float(np.square(hypothesis.effects).sum())
    plain = Univariate(explained / q / (roots.sum() / nu), q * d, nu * d, explained / (explained + roots.sum()))
    if d == 1:
        return plain
    shares = roots / roots.sum()
    gg = float(1 / (d * shares @ shares))
    hf = float(np.minimum(ratio((nu + 1) * d * gg - 2, d * (nu - d * gg)), 1)) if nu > 1 else np.nan
    corrected = plain._replace(gg_epsilon=gg, hf_epsilon=hf)
    if not is_of_full_rank(roots, hypothesis):
        return corrected
    log_w = float(np.log(d * shares).sum())
    return corrected._replace(mauchly_w=np.exp(log_w), mauchly_p=_mauchly_p(log_w, d, nu))


def _mauchly_p(log_w: float, d: int, nu: int) -> float:
    """Box's series to its second term: Anderson (2003), section 10.7."""
    rho, df = 1 - (2 * d * d + d + 2) / (6 * d * nu), d * (d + 1) / 2 - 1
    weight = (d + 2) * (d - 1) * (d - 2) * (2 * d**3 + 6 * d * d + 3 * d + 2) / (288 * (nu * d * rho) ** 2)
    first, second = chi2_tail(np.maximum(-nu * rho * log_w, 0), [df, df + 4])
    return float(np.minimum(first + weight * (second - first), 1))
