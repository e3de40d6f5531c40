"""Tail areas and quantiles. Undefined arguments give NaN."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mvlr_engine.support.arrays import Floats

DF_STEPS = 200


def special() -> Any:
    """SciPy's special functions, loaded on first use. `scipy.stats` would take four times as long to load."""
    import scipy.special

    return scipy.special


def f_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Floats:
    return np.asarray(special().fdtrc(df1, df2, f))


def f_quantile(level: float, df1: float, df2: ArrayLike) -> Floats:
    return _for_each_distinct(lambda each: special().fdtri(df1, each, level), df2)


def _for_each_distinct(quantile: Callable[[ArrayLike], Floats], df: ArrayLike) -> Floats:
    if np.size(df) < 100:
        return np.asarray(quantile(df))
    distinct, places = np.unique(df, return_inverse=True)
    return quantile(distinct)[places]


def coarse_df(df: Floats) -> Floats:
    """Rounded down a little, so that thousands of tests need only a few quantiles."""
    with np.errstate(divide="ignore"):
        return np.asarray(1 / (np.ceil(np.sqrt(1 / df) * DF_STEPS) / DF_STEPS) ** 2)


def chi2_tail(statistic: ArrayLike, df: ArrayLike) -> Floats:
    return np.asarray(special().chdtrc(df, statistic))


def t_two_sided(t: ArrayLike, df: ArrayLike) -> Floats:
    return np.asarray(2 * special().stdtr(df, -np.abs(t)))


def t_multiplier(confidence: float, df: ArrayLike) -> Floats:
    """The half-width, in standard errors, of a two-sided interval."""
    return _for_each_distinct(lambda each: -special().stdtrit(each, (1 - confidence) / 2), df)


def holm(p: Floats) -> Floats:
    """Holm's adjustment along the last axis. Undefined tests do not count."""
    order = np.argsort(p, axis=-1)
    remaining = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    stepped = np.minimum(np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1), 1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, stepped, -1)
    return adjusted
