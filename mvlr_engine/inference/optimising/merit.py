"""How good some settings are: for the goals, for the limits, and for staying among the data."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.optimising.luck import without_luck
from mvlr_engine.inference.optimising.region import predicted_at
from mvlr_engine.inference.predicting.limits import (
    SHOWN_NODES,
    chance_within_limits,
    limited_responses,
    margin_to_limits,
)
from mvlr_engine.inference.predicting.prediction import Predictions
from mvlr_engine.model import MAXIMISE, WITHIN
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import special

SCORE, SAFETY, NEARNESS = range(3)
"""The columns of `merits`. More is better in each."""
TARGET_WEIGHT = 100
"""So heavy that a target is missed by about a hundredth of a standard deviation for the sake of other goals."""
HOPELESS = -1e12
SURE = 1e-6


def responses_with_goals(fit: Fit) -> list[int]:
    """Staying within limits is a condition on the search, and so not among these."""
    return [j for j, name in enumerate(fit.responses) if fit.model.goals.get(name, WITHIN) != WITHIN]


@cached
def spreads(fit: Fit) -> Floats:
    """Each response's standard deviation in the data, which makes goals in different units comparable."""
    return np.array([fit.sample.observed(name).std() or 1 for name in fit.responses])


def merits(fit: Fit, settings: Floats, nodes: int) -> Floats:
    found, remoteness = predicted_at(fit, settings)
    columns = np.column_stack([_score(found), safety(found, nodes, fair=True), -remoteness])
    return np.where(np.isfinite(columns).all(axis=1, keepdims=True), columns, HOPELESS)


def _score(found: Predictions) -> Floats:
    fit, total = found.fit, np.zeros(len(found.values))
    for j in responses_with_goals(fit):
        goal, values, spread = fit.model.goals[fit.responses[j]], found.values[:, j], spreads(fit)[j]
        if isinstance(goal, str):
            total += values / spread if goal == MAXIMISE else -values / spread
        else:
            total -= TARGET_WEIGHT * ((values - goal) / spread) ** 2
    return total


def safety_of(chance: Floats | float) -> Floats:
    """On the normal scale, where a chance is nearly straight in the settings."""
    return np.asarray(special().ndtri(np.clip(chance, SURE, 1 - SURE)))


def responses_in_play(fit: Fit) -> list[int]:
    return sorted({*responses_with_goals(fit), *limited_responses(fit)})


def fair_chance(found: Predictions, nodes: int = SHOWN_NODES) -> Floats:
    """Of meeting all the limits, at settings that a search has picked."""
    fit = found.fit
    return chance_within_limits(found, limited_responses(fit), nodes, without_luck(found, responses_in_play(fit)))


def safety(found: Predictions, nodes: int, fair: bool = False) -> Floats:
    """Where the chance is flat at 0 or 1, the margin to the nearest limit shows the way."""
    if not (limited := limited_responses(found.fit)):
        return np.zeros(len(found.values))
    chance = fair_chance(found, nodes) if fair else chance_within_limits(found, limited, nodes)
    margin = np.arcsinh(margin_to_limits(found, limited))
    return np.asarray(safety_of(chance) + (chance < SURE) * margin.clip(max=0) + (chance > 1 - SURE) * margin.clip(0))
