"""How unlike the fitted rows a row is, for partial least squares: along the components, and away from them."""

import numpy as np

from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.fitting.estimators.pls_components import Components
from mvlr_engine.fitting.estimators.pls_folds import for_every_row
from mvlr_engine.support.arrays import Floats, Mask
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import t_multiplier

BEYOND = 0.005  # the share of ordinary new rows that should pass each limit
ROUNDING = 1e-6  # of a row's usual distance from the centre
REMARKS = (
    "Extrapolation: the predictors follow the usual pattern, but lie further out than in the fitted rows.",
    "Extrapolation: the predictors follow a pattern that the fitted rows do not have.",
)


def distances(fit: PartialLeastSquares, x: Floats) -> Floats:
    """2 × rows, for Xᵀ: the score distance, and the distance from the model."""
    return _measured(fit.components, x, fit.r_factor[0, 0] ** 2)


def _measured(components: Components, block: Floats, total_weight: float) -> Floats:
    """The root of Hotelling's T² of the scores, and the root mean square of what they leave of the predictors."""
    per = np.array([total_weight, 1 / max(int(np.count_nonzero(components.scaling)), 1)])
    return np.asarray(np.sqrt(components.distances(block) * per[:, None]))


@cached
def out_of_sample_distances(fit: PartialLeastSquares) -> Floats:
    """Of each row from the model that had not seen it. A model lies closer to its own rows than to any new one."""
    folds, roots = fit.validation.folds, fit.sample.sqrt_weights()
    weights = np.bincount(folds.of_rows, None if roots is None else roots**2)

    def of_block(fold: int, block: Floats) -> Floats:
        return _measured(fit.validation.fits[fold], block, weights.sum() - weights[fold])

    return for_every_row(of_block, 2, fit.xy, folds, "Measuring rows")


@cached
def distance_limits(fit: PartialLeastSquares) -> Floats:
    """For each distance. The cube root of its square is nearly normal; where it is not, the rows themselves decide."""
    found = out_of_sample_distances(fit)
    roots = np.cbrt(found**2)
    margin = t_multiplier(1 - 2 * BEYOND, fit.df - 1) * np.sqrt(1 + 1 / fit.df)
    normal = (roots.mean(axis=1) + margin * roots.std(axis=1, ddof=1)) ** 1.5
    seen = np.quantile(found, 1 - BEYOND, axis=1, method="lower")
    rounding = ROUNDING * np.array([1, np.abs(fit.components.loadings).max(initial=0) / fit.r_factor[0, 0]])
    return np.asarray(np.maximum(normal, seen) * (1 + ROUNDING) + rounding)


def beyond_limits(fit: PartialLeastSquares, found: Floats) -> list[tuple[Mask, str]]:
    """Among many predictors, some one is nearly always outside its range, so only the distances count."""
    return list(zip(found > distance_limits(fit)[:, None], REMARKS, strict=True))
