"""How the size of the residuals changes with the predictors."""

import numpy as np

from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats

ROUNDS = 8
WIDEST = 3.0  # the log of the ratio to the usual size


def spread_trend(basis: Floats, sizes: Floats, whitener: Floats | None = None) -> Floats:
    """c in E(size) ∝ exp(c·q), by a gamma regression of each row of `sizes` on `basis` (k × rows).

    That is orthonormal, or else `whitener`·`basis` is. It is shrunk by 1 − 1/F, so that an even spread gives nearly 0.
    """
    whitener = np.eye(len(basis)) if whitener is None else whitener
    k, rows = len(whitener), basis.shape[1]
    sizes, trend = sizes / np.maximum(sizes.mean(axis=1, keepdims=True), 1e-300), np.zeros((len(sizes), len(basis)))
    for _ in range(ROUNDS):
        relative = sizes / relative_spread(trend, basis)
        relative /= np.maximum(relative.mean(axis=1, keepdims=True), 1e-300)
        trend += 0.7 * (relative - 1).clip(max=5) @ basis.T @ whitener.T @ whitener
    f = ratio((trend @ basis).var(axis=1) * (rows - k), max(k - 1, 1) * relative.var(axis=1))
    shrunk: Floats = trend * np.nan_to_num(1 - 1 / np.maximum(f, 1))[:, None]
    return shrunk


def relative_spread(trend: Floats, basis: Floats) -> Floats:
    return np.asarray(np.exp((trend @ basis).clip(-WIDEST, WIDEST)))
