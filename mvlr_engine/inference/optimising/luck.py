"""The best-looking of many settings owes part of its looks to noise in the estimates. This takes that part away."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.point_variances import mean_variances
from mvlr_engine.inference.predicting.prediction import Predictions
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached_per


def without_luck(found: Predictions, responses: list[int]) -> Floats:
    """The predictions of the responses that a search looks at, drawn towards their means."""
    fit, values = found.fit, found.values.copy()
    centre = fit.effects[0, responses] / fit.r_factor[0, 0] if fit.design.intercept else 0
    values[:, responses] -= (values[:, responses] - centre) @ _noise_share(fit, tuple(responses))
    return values


@cached_per("standard_errors")
def _noise_share(fit: Fit, responses: tuple[int, ...]) -> Floats:
    """Efron and Morris's shrinkage: of each canonical combination of the effects, the share that noise would give."""
    chosen, effects = list(responses), fit.model_effects
    if len(effects) < 3 or not fit.df:
        return np.zeros((len(chosen), len(chosen)))
    variances = mean_variances(fit, len(effects))(np.eye(fit.rank)[-len(effects) :])[0]
    errors = np.sqrt(np.nan_to_num(variances.mean(axis=0)[chosen]))
    sizes, axes = np.linalg.eigh(np.nan_to_num(fit.correlation()[np.ix_(chosen, chosen)]))
    roots = np.sqrt(sizes.clip(1e-9))
    whitener = np.nan_to_num(ratio(np.ones(len(chosen)), errors))[:, None] * axes / roots
    white = effects[:, chosen] @ whitener
    squares, combinations = np.linalg.eigh(white.T @ white)
    shares = (len(effects) - 2) / squares.clip(len(effects) - 2)
    return np.asarray(whitener @ (combinations * shares) @ combinations.T @ (axes * roots).T * errors)
