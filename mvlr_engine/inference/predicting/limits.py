"""The chance that a new observation meets the limits on all responses, and the settings that make it greatest."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.inputs import all_inputs, as_dataset, inputs
from mvlr_engine.inference.predicting.prediction import Predictions, predict
from mvlr_engine.model import Point
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import special
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint

SHOWN_NODES = 4096
SEARCH_NODES = 256
SEARCH_ROUNDS = 24
CANDIDATES = 160


def limited_responses(fit: Fit) -> list[int]:
    return [j for j, name in enumerate(fit.responses) if fit.model.limits.get(name, (None, None)) != (None, None)]


def chance_within_limits(predictions: Predictions, responses: list[int], nodes: int = SHOWN_NODES) -> Floats:
    """From the multivariate t on ν degrees of freedom with Σ̂'s correlations, by Genz's separation of variables."""
    fit = predictions.fit
    if not (fit.sigma()[responses] > 0).all():
        return np.full(len(predictions.values), np.nan)
    low, high = _standardised_limits(predictions, responses)
    correlation = fit.correlation()[np.ix_(responses, responses)]
    lower = np.linalg.cholesky(correlation + 1e-12 * np.eye(len(responses)))
    scale, uniforms = _lattice(nodes, len(responses), fit.df)

    chance = np.ones((len(low), nodes))
    drawn = np.zeros((len(responses), len(low), nodes))
    for j in range(len(responses)):
        given = np.tensordot(lower[j, :j], drawn[:j], 1)
        start, end = (special().ndtr((np.outer(limit[:, j], scale) - given) / lower[j, j]) for limit in (low, high))
        chance *= end - start
        if j + 1 < len(responses):
            drawn[j] = special().ndtri(np.clip(start + uniforms[j] * (end - start), 1e-300, 1 - 1e-16))
    return np.asarray(chance.mean(axis=1))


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


def best_settings(fit: Fit, start: Point, locked: Collection[str] = ()) -> Point:
    """Search the data's range, over the inputs not locked, by seeded random steps that shrink about the best so far."""
    responses, every = limited_responses(fit), all_inputs(fit)
    free = [i for i, each in enumerate(inputs(fit)) if each.name not in locked]
    if not responses:
        raise Refusal("Give a lower or an upper limit for at least one response first.")
    if not free:
        raise Refusal("Every predictor is locked. Unlock those that may change.")
    if not (fit.sigma()[responses] > 0).all():
        raise Refusal("A response with limits has no residual error, so there is no chance to maximise.")

    random = np.random.default_rng(0)
    fixed = np.array([each.number(start[each.name]) for each in every])
    leaders = np.tile(fixed, (1, 1))
    for done in range(SEARCH_ROUNDS):
        checkpoint("Searching", done / SEARCH_ROUNDS)
        candidates = leaders[random.integers(len(leaders), size=CANDIDATES * (1 if done else 4))]
        observed = random.integers(fit.n, size=len(candidates))
        for i in free:
            each, reach = every[i], 0.4 * 0.8**done
            if done == 0:  # the data's own rows are good starts, as they never extrapolate
                factor, rows = fit.design.factors.get(each.name), fit.sample.rows(observed)
                cells = factor.codes(rows) if factor else fit.data[each.name].values[rows]
                candidates[:, i] = np.nan_to_num(cells, nan=each.typical)
            elif each.levels:
                changed = random.random(len(candidates)) < 0.25
                candidates[changed, i] = random.integers(len(each.levels), size=changed.sum())
            else:
                moves = random.normal(size=len(candidates)) * (random.random(len(candidates)) < max(0.1, 2 / len(free)))
                candidates[:, i] += moves * max(reach * (each.high - each.low), each.step)
            candidates[:, i] = each.snapped(candidates[:, i])
        candidates = np.unique(np.vstack([leaders, candidates]) if done else candidates, axis=0)
        columns = [each.column(candidates[:, i]) for i, each in enumerate(every)]
        merit = _merit(predict(fit, as_dataset(columns, len(candidates))), responses)
        leaders = candidates[np.argsort(-merit, kind="stable")[: max(2, 16 - done)]]
    if np.isinf(merit.max()):
        raise Refusal("The model cannot estimate any setting with the locked values. Unlock a predictor.")
    return {each.name: each.value(number) for each, number in zip(every, leaders[0], strict=True)}


def _merit(predictions: Predictions, responses: list[int]) -> Floats:
    """The chance; where that is flat at 0 or 1, the margin to the nearest limit shows the way."""
    low, high = _standardised_limits(predictions, responses)
    margin = np.minimum(-low, high).min(axis=1)
    merit = chance_within_limits(predictions, responses, SEARCH_NODES) + 1e-6 * np.arcsinh(margin)
    return np.where(np.isnan(merit), -np.inf, merit - 2 * predictions.extrapolated)
