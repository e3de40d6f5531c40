"""The drift of a cloud of points, at a cost that does not grow with their number."""

from functools import lru_cache

import numpy as np

from mvlr_engine.support.arrays import Floats, Indices

MOST_SAMPLED = 20_000
FEWEST_POINTS = 12
BINS = 60
GOLDEN_RATIO = (5**0.5 - 1) / 2


@lru_cache(maxsize=4)
def spread_out(rows: int, most: int = MOST_SAMPLED) -> Indices:
    """All the rows, or `most` from end to end. A fixed stride could fall in step with a cycle in the data."""
    if rows <= most:
        return np.arange(rows)
    steps = np.arange(most)
    return ((steps + steps * GOLDEN_RATIO % 1) * (rows / most)).astype(np.intp)


def smooth(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Local straight lines through the means of equally filled bins. Empty if there are too few points."""
    some = spread_out(len(x))
    some = some[np.isfinite(x[some] + y[some])]
    if len(some) < FEWEST_POINTS:
        return np.empty(0), np.empty(0)
    some = some[np.argsort(x[some])]
    x, y = x[some], y[some]
    starts = np.unique(x.searchsorted(x[np.arange(BINS) * len(x) // BINS]))  # equal values share a bin
    counts = np.diff(starts, append=len(x))
    places, means = np.add.reduceat(x, starts) / counts, np.add.reduceat(y, starts) / counts
    ranks, reach = (starts + counts / 2) / len(x), 0.7 * len(x) ** -0.35
    weights = counts * np.exp(-0.5 * ((ranks - ranks[:, None]) / reach) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    gaps = places - places[:, None]
    centres = np.vecdot(weights, gaps)
    gaps -= centres[:, None]
    variances = np.vecdot(weights, gaps * gaps)
    slopes = (weights * gaps) @ means / np.where(variances > 0, variances, np.inf)
    return places, weights @ means - slopes * centres
