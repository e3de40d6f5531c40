"""The studentized range distribution, for thousands of values at once. SciPy's takes milliseconds for each."""

from functools import lru_cache

import numpy as np

from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import in_parallel, row_blocks
from mvlr_engine.support.distributions import special

WIDEST = 50.0  # no range of normal values exceeds this with a chance that a double can hold


def range_tail(q: Floats, groups: int, df: float) -> Floats:
    """P(range of `groups` normal values / an independent estimate of their SD > q)."""
    widths, log_tails = _normal_range(groups)
    scales, weights = _scale_nodes(df)
    flat = q.ravel()

    def of_block(span: slice) -> Floats:
        tails: Floats = np.exp(np.interp(np.outer(flat[span], scales), widths, log_tails)) @ weights
        return tails

    tails = in_parallel(of_block, row_blocks(len(flat), len(scales)), "Comparing levels")
    return np.concatenate([np.empty(0), *tails]).clip(max=1).reshape(q.shape)


@lru_cache(maxsize=256)
def range_quantile(level: float, groups: int, df: float) -> float:
    """By closing in on it with a grid of its logarithm, and interpolating in the last."""
    logs = np.array([-20.0, 30.0])
    for _ in range(6):
        grid = np.linspace(logs[0], logs[1], 17)
        tails = range_tail(np.exp(grid), groups, df)
        past = int(np.clip(np.count_nonzero(tails > 1 - level), 1, 16))
        logs, ends = grid[past - 1 : past + 1], tails[past - 1 : past + 1]
    return float(np.exp(np.interp(level, 1 - ends, logs)))


@lru_cache(maxsize=8)
def _normal_range(groups: int) -> tuple[Floats, Floats]:
    """The log tail of the range of standard normal values, on a grid fine enough to interpolate."""
    top = np.arange(-9, WIDEST / 2 + 9, 0.1)  # the largest of the values
    below = special().ndtr(top)
    density = groups * np.exp(-(top**2) / 2) / np.sqrt(2 * np.pi) * below ** (groups - 1)

    def log_tail(widths: Floats) -> Floats:
        too_low = np.minimum(special().ndtr(top - widths[:, None]) / below, 1 - 1e-16)
        return np.asarray(np.log(-np.expm1((groups - 1) * np.log1p(-too_low)) @ density * 0.1))

    widths = WIDEST * np.linspace(0, 1, 20_001) ** 2
    return widths, np.polynomial.Chebyshev.interpolate(log_tail, 200, [0, WIDEST])(widths)


@lru_cache(maxsize=8)
def _scale_nodes(df: float) -> tuple[Floats, Floats]:
    """The trapezoid rule over the log of √(χ²/df), which converges very fast on so smooth a density."""
    low, high = (
        np.log(2 * np.array([special().gammaincinv(df / 2, 1e-30), special().gammainccinv(df / 2, 1e-17)]) / df) / 2
    )
    logs = np.linspace(low, high, max(96, int((high - low) / 0.04)))
    weights = np.exp(df * (logs - np.expm1(2 * logs) / 2))
    return np.exp(logs), weights / weights.sum()
