"""Tail areas and quantiles. Undefined arguments give NaN."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mvlr_engine.support.arrays import Floats


def special() -> Any:
    """SciPy's special functions, loaded on first use. `scipy.stats` would take four times as long to load."""
    import scipy.special

    return scipy.special


def f_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Floats:
    return np.asarray(special().fdtrc(df1, df2, f))


def f_quantile(level: float, df1: float, df2: float) -> float:
    return float(special().fdtri(df1, df2, level))


def chi2_tail(statistic: ArrayLike, df: ArrayLike) -> Floats:
    return np.asarray(special().chdtrc(df, statistic))


def t_two_sided(t: ArrayLike, df: float) -> Floats:
    return np.asarray(2 * special().stdtr(df, -np.abs(t)))


def t_multiplier(confidence: float, df: float) -> float:
    """The half-width, in standard errors, of a two-sided interval."""
    return -float(special().stdtrit(df, (1 - confidence) / 2))


def holm(p: Floats) -> Floats:
    """Holm's adjustment along the last axis. Undefined tests do not count."""
    order = np.argsort(p, axis=-1)
    remaining = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    stepped = np.minimum(np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1), 1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, stepped, -1)
    return adjusted
