"""A joint test that needs only independent units, whatever their spread.

Under the hypothesis, each unit's contribution to the estimates is as likely to have had the other sign. The test asks
how often flipping those signs at random would give estimates as far out. A Wald test, which inverts the robust
covariance, rejects far too often once the restrictions are many beside the units.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from mvlr_engine.inference.errors.interface import RESTS_ON_ONE, JointTest
from mvlr_engine.inference.linear_test import LinearHypothesis
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import chi2_tail

METHOD = "Sign-flip test"
FEWEST_UNITS = 5.5  # six give 32 distinct flips, the fewest that allow p < .05
MOST_SCORES, FEWEST_BUNDLES = 4_000_000, 400


def bundled(blocks: Iterable[Sequence[Floats]], sizes: Sequence[int], units: int) -> list[Floats]:
    """Join blocks of values whose last axis is the unit. Where there are very many, units far apart are added up.

    Such bundles are independent too, and plenty.
    """
    count = min(units, max(MOST_SCORES // sum(sizes), FEWEST_BUNDLES))
    joined: list[Floats] = [np.zeros((size, count)) for size in sizes]
    at = 0
    for block in blocks:
        done, length = 0, block[0].shape[-1]
        while done < length:
            step = min(count - at, length - done)
            for total, part in zip(joined, block, strict=True):
                total[:, at : at + step] += part.reshape(-1, length)[:, done : done + step]
            done, at = done + step, (at + step) % count
    return joined


def pillai_whitener(hypothesis: LinearHypothesis) -> Floats:
    """Whitens by E + H where MᵀEM = I. That sum, unlike E, is the same whichever signs are flipped."""
    effects = hypothesis.effects
    return np.asarray(np.linalg.inv(np.linalg.cholesky(np.eye(effects.shape[1]) + effects.T @ effects)).T)


def sign_flip_test(effects: Floats, scores: Floats) -> JointTest:
    """T = tᵀ(SSᵀ + κI)⁻¹t, for the estimates t and the units' scores S (restrictions × units) under the hypothesis.

    κ = tr(SSᵀ)/units. So with few units T is near Pillai's trace, and with many it is the robust score test. Its mean,
    variance and skewness over all flips are known exactly, and p is from the shifted χ² that has them.
    """
    size, units = scores.shape
    if size <= units:
        squares, axes = np.linalg.eigh(scores @ scores.T)
        loadings, along = axes.T @ scores, effects @ axes
    else:
        squares, axes = np.linalg.eigh(scores.T @ scores)
        lengths = np.sqrt(squares.clip(1e-12 * squares[-1] + 1e-300))
        loadings, along = (axes * lengths).T, effects @ scores @ axes / lengths
    precision = 1 / (squares + squares.sum() / units + 1e-300)
    shares, loadings = squares * precision, loadings**2
    # Over the flips ε, T = εᵀAε, where A has the eigenvalues `shares` and this diagonal.
    diagonal = precision @ loadings
    variance = 2 * (shares @ shares - diagonal @ diagonal)
    third = 8 * (np.sum(shares**3) - 3 * (shares * precision) @ loadings @ diagonal + 2 * np.sum(diagonal**3))
    if not variance > 1e-12:
        return JointTest(withheld=RESTS_ON_ONE)
    df = 8 * variance**3 / max(third, 1e-3 * variance**1.5) ** 2
    standard = (along**2 @ precision - shares.sum()) / np.sqrt(variance)
    return JointTest(float(chi2_tail(max(df + standard * np.sqrt(2 * df), 0), df)), METHOD)
