"""Effects free of units, with their intervals."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import Estimates
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import f_tail, special, t_multiplier

EXACT_UNDER = 200  # of the noncentrality. Beyond it Patnaik's central F is as good, and far quicker.
BISECTIONS = 26


def cohens_d(fit: Fit, difference: Estimates) -> tuple[Floats, Floats]:
    """d = difference/σ̂, and the half-width t*·√((SE/σ̂)² + d²/2ν) of its interval, on the difference's own ν."""
    d, df = ratio(difference.estimate, fit.sigma()), difference.df
    error = np.sqrt(ratio(difference.std_error, fit.sigma()) ** 2 + ratio(d**2, 2 * df))
    return d, error * t_multiplier(fit.model.confidence, df)


def eta2_interval(f: Floats, df1: Floats, df2: Floats, confidence: float) -> Floats:
    """The low and high ends of λ/(λ + df₁ + df₂ + 1), for each λ of the noncentral F under which f is not extreme."""
    tails = np.array([1 - confidence, 1 + confidence]).reshape(2, *[1] * f.ndim) / 2
    f, df1, df2, tails = np.broadcast_arrays(f, df1, df2, tails)
    rows, low, width = df1 + df2 + 1, np.zeros(f.shape), 1.0
    for _ in range(BISECTIONS):
        width /= 2
        share = low + width
        low = np.where(_noncentral_tail(f, df1, df2, rows * share / (1 - share)) < tails, share, low)
    return np.where(np.isnan(f), np.nan, low)


def _noncentral_tail(f: Floats, df1: Floats, df2: Floats, centrality: Floats) -> Floats:
    mean, small = df1 + centrality, (centrality < EXACT_UNDER) & (f >= 0)
    tail = f_tail(f * df1 / mean, mean**2 / (mean + centrality), df2)
    tail[small] = 1 - np.nan_to_num(special().ncfdtr(df1[small], df2[small], centrality[small], f[small]))
    return tail
