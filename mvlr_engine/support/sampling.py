"""Picking rows evenly, for work whose cost must not grow with their number."""

from functools import lru_cache

import numpy as np

from mvlr_engine.support.arrays import Indices

MOST_SAMPLED = 20_000
GOLDEN_RATIO = (5**0.5 - 1) / 2


@lru_cache(maxsize=4)
def spread_out(rows: int, most: int = MOST_SAMPLED) -> Indices:
    """All the rows, or `most` from end to end. A fixed stride could fall in step with a cycle in the data."""
    if rows <= most:
        return np.arange(rows)
    steps = np.arange(most)
    return ((steps + steps * GOLDEN_RATIO % 1) * (rows / most)).astype(np.intp)
