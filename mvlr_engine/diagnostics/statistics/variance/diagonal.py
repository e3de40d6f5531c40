"""Whether Σ is diagonal: that is, whether separate regressions would have told the same story."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import chi2_tail, holm, t_two_sided

ChiSquareTest = tuple[float, float, float]
"""The statistic, its degrees of freedom and p; all NaN where the test does not apply."""
NOT_APPLICABLE = (np.nan, np.nan, np.nan)


def breusch_pagan_diagonal(fit: Fit) -> ChiSquareTest:
    """n·Σr² over the pairs of residual correlations."""
    return _over_pairs(fit, fit.n * float(np.sum(np.triu(fit.correlation(), 1) ** 2)))


def bartlett_sphericity(fit: Fit) -> ChiSquareTest:
    """−(ν − (2m + 5)/6)·ln det of the residual correlations."""
    if fit.whitener() is None:
        return NOT_APPLICABLE
    log_determinant = np.log(fit.sscp_factor.diagonal() ** 2 / fit.sscp().diagonal()).sum()
    return _over_pairs(fit, max(0.0, -(fit.df - (2 * fit.m + 5) / 6) * float(log_determinant)))


def _over_pairs(fit: Fit, statistic: float) -> ChiSquareTest:
    pairs = fit.m * (fit.m - 1) / 2
    return (statistic, pairs, float(chi2_tail(statistic, pairs))) if pairs and statistic >= 0 else NOT_APPLICABLE


def correlation_p(fit: Fit) -> Floats:
    """m × m: each residual correlation's t test on ν − 1 degrees of freedom, Holm-adjusted over the pairs."""
    p = np.full((fit.m, fit.m), np.nan)
    if fit.df > 1:
        upper = np.triu_indices(fit.m, 1)
        r = fit.correlation()[upper]
        p[upper] = p.T[upper] = holm(t_two_sided(r * np.sqrt((fit.df - 1) / np.maximum(1 - r * r, 1e-300)), fit.df - 1))
    return p
