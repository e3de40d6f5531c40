"""The drift of a cloud of points, at a cost that does not grow with their number."""

import numpy as np

from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.sampling import spread_out

FEWEST_POINTS = 12
BINS = 60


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
