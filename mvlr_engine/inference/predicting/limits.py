"""The chance that a new observation meets the limits on all responses."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.prediction import Predictions
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import in_parallel, row_blocks
from mvlr_engine.support.distributions import special

SHOWN_NODES = 4096


def limited_responses(fit: Fit) -> list[int]:
    return [j for j, name in enumerate(fit.responses) if fit.model.limits.get(name, (None, None)) != (None, None)]


def chance_within_limits(
    predictions: Predictions, responses: list[int], nodes: int = SHOWN_NODES, rival: Floats | None = None
) -> Floats:
    """From the multivariate t on ν degrees of freedom with Σ̂'s correlations, by Genz's separation of variables.

    With `rival` predictions, each limit is measured from whichever of the two is worse for it.
    """
    fit = predictions.fit
    if not (fit.sigma()[responses] > 0).all():
        return np.full(len(predictions.values), np.nan)
    low, high = _standardised_limits(predictions, responses)
    if rival is not None:
        rival_low, rival_high = _standardised_limits(replace(predictions, values=rival), responses)
        low = np.maximum(low, rival_low)
        high = np.minimum(high, rival_high).clip(low)
    correlation = fit.correlation()[np.ix_(responses, responses)]
    lower = np.linalg.cholesky(correlation + 1e-12 * np.eye(len(responses)))
    scale, uniforms = _lattice(nodes, len(responses), fit.df)

    def of_points(span: slice) -> Floats:
        chance = np.ones((span.stop - span.start, nodes))
        drawn = np.zeros((len(responses), *chance.shape))
        for j in range(len(responses)):
            given = np.tensordot(lower[j, :j], drawn[:j], 1)
            start, end = (special().ndtr((np.outer(at[span, j], scale) - given) / lower[j, j]) for at in (low, high))
            chance *= end - start
            if j + 1 < len(responses):
                drawn[j] = special().ndtri(np.clip(start + uniforms[j] * (end - start), 1e-300, 1 - 1e-16))
        return np.asarray(chance.mean(axis=1))

    spans = row_blocks(len(low), nodes * (len(responses) + 5), fewest=1)
    return np.concatenate([np.empty(0), *in_parallel(of_points, spans, "Finding chances")])


def margin_to_limits(predictions: Predictions, responses: list[int]) -> Floats:
    """To the nearest limit, in standard errors of a new observation. It is negative outside them."""
    low, high = _standardised_limits(predictions, responses)
    return np.asarray(np.minimum(-low, high).min(axis=1))


def _standardised_limits(predictions: Predictions, responses: list[int]) -> tuple[Floats, Floats]:
    fit = predictions.fit
    limits = np.array([fit.model.limits[fit.responses[j]] for j in responses], float)
    limits = np.where(np.isnan(limits), [-np.inf, np.inf], limits)
    errors = predictions.std_error(new_observation=True)[:, responses]
    centres = predictions.values[:, responses]
    return (limits[:, 0] - centres) / errors, (limits[:, 1] - centres) / errors


@lru_cache(maxsize=8)
def _lattice(nodes: int, dimensions: int, df: int) -> tuple[Floats, Floats]:
    """Fixed nodes, so that the chance is the same each time and smooth as a slider moves."""
    primes = [k for k in range(2, 10 * dimensions + 3) if all(k % d for d in range(2, int(k**0.5) + 1))]
    steps = np.arange(nodes) + 0.5
    uniforms = np.abs(2 * (np.outer(np.sqrt(primes[:dimensions]), steps) % 1) - 1)
    return np.sqrt(2 * special().gammaincinv(df / 2, steps / nodes) / df), uniforms
