"""The best settings for the model's goals and limits, and what more or less safety would cost."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.optimising.merit import SAFETY, SCORE, fair_chance, responses_with_goals, safety_of
from mvlr_engine.inference.optimising.region import SUPPORTED, is_switch, predicted_at
from mvlr_engine.inference.optimising.search import Search
from mvlr_engine.inference.optimising.ties import followers, tied
from mvlr_engine.inference.predicting.inputs import all_inputs, inputs, usual_point
from mvlr_engine.inference.predicting.limits import chance_within_limits, limited_responses
from mvlr_engine.model import USUAL_CHANCES, Point
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached_per
from mvlr_engine.support.notes import Refusal, listed

NEGLIGIBLE = 0.01
AT_THE_RIM = 0.95
_KEYS = ("goals", "limits", "least_chance", "standard_errors")

Held = tuple[float | None, ...]
"""The value of each of `all_inputs` that the search leaves alone, and None for the others."""


@dataclass(frozen=True, eq=False)
class Optimum:
    point: Point
    values: Floats
    """The predicted responses."""
    chance: float
    """That a new observation meets all the limits, allowing for the luck of the search; NaN with no limits."""
    plain_chance: float
    """As any prediction there gives it. It is `chance` too, unless the allowance comes to a point or more."""
    is_safe_enough: bool
    """Whether that is at least the model's `least_chance`, or there are no limits."""
    at_ends: tuple[str, ...]
    """The free numbers that are at an end of their range."""
    at_rim: bool
    """Whether the combination is as far out as the data go."""
    outside: bool
    """Whether what is locked puts it beyond the data."""


def locked_names(fit: Fit) -> list[str]:
    return [each.name for each in inputs(fit) if each.is_locked(fit.model) and each.name not in followers(fit)]


def optimum(fit: Fit, at: Point | None = None) -> Optimum:
    """The best for the goals that has the model's least chance; with no goal, or no such settings, the safest.

    Locked predictors keep their values in `at`.
    """
    return _optimum(fit, _held(fit, at))


def trade_off(fit: Fit, at: Point | None = None) -> list[Optimum]:
    """From the best for the goals alone to the safest, each safer than the one before."""
    return _trade_off(fit, _held(fit, at))


def _held(fit: Fit, at: Point | None) -> Held:
    limited, point = limited_responses(fit), {**usual_point(fit), **(at or {})}
    free = {each.name for each in inputs(fit)} - set(locked_names(fit))
    if not (limited or responses_with_goals(fit)):
        raise Refusal("Give a goal, or a lower or an upper limit, for at least one response first.")
    for name, made in followers(fit).items():
        if fit.model.locked.get(name):
            raise Refusal(f"{name} follows from {listed(made.sources)}, so it cannot be locked by itself.")
    if not free - set(followers(fit)):
        raise Refusal("Every predictor is locked. Unlock those that may change.")
    if not (fit.sigma()[limited] > 0).all():
        raise Refusal("A response with limits has no residual error, so there is no chance of meeting them to find.")
    return tuple(None if each.name in free else each.number(point[each.name]) for each in all_inputs(fit))


def _search(fit: Fit, held: Held) -> Search:
    return Search(fit, np.array([value or 0 for value in held], float), np.array([value is None for value in held]))


@cached_per(*_KEYS)
def _optimum(fit: Fit, held: Held) -> Optimum:
    search, least = _search(fit, held), fit.model.least_chance
    if not limited_responses(fit):
        return _described(fit, held, search, search.best(SCORE))
    safest = _described(fit, held, search, search.best(SAFETY))
    if not responses_with_goals(fit) or not safest.is_safe_enough:
        return safest
    best = _at_least(fit, held, search, least)
    return best if best.is_safe_enough else safest


def _at_least(fit: Fit, held: Held, search: Search, chance: float) -> Optimum:
    return _described(fit, held, search, search.best(SCORE, float(safety_of(chance)) if chance else -np.inf))


@cached_per(*_KEYS)
def _trade_off(fit: Fit, held: Held) -> list[Optimum]:
    search, chosen = _search(fit, held), _optimum(fit, held)
    safest, boldest = _described(fit, held, search, search.best(SAFETY)), _at_least(fit, held, search, 0)
    between = [each for each in USUAL_CHANCES if boldest.chance < each < safest.chance]
    if len(between) < 2 and safest.chance - boldest.chance > 0.05:
        between = list(np.linspace(boldest.chance, safest.chance, 5)[1:-1])
    others = [boldest, *(_at_least(fit, held, search, each) for each in between if each != fit.model.least_chance)]
    if safest.chance < max(USUAL_CHANCES):  # beyond that, the last sliver of chance would set the scale
        others.append(safest)
    found = [chosen, *(each for each in others if abs(each.chance - chosen.chance) > 0.005)]
    found.sort(key=lambda each: each.chance)
    return [found[0], *(each for before, each in pairwise(found) if each.chance > before.chance)]


def _described(fit: Fit, held: Held, search: Search, settings: Floats) -> Optimum:
    found, (remoteness,) = predicted_at(fit, settings[None])
    limited, pairs = limited_responses(fit), list(zip(all_inputs(fit), tied(fit, settings[None])[0], strict=True))
    sliding = [pair for pair, value in zip(pairs, held, strict=True) if value is None and not is_switch(pair[0])]
    plain, fair = (chance_within_limits(found, limited)[0], fair_chance(found)[0]) if limited else (np.nan, np.nan)
    chance = float(plain if plain - fair < NEGLIGIBLE else fair)
    return Optimum(
        {each.name: each.value(number) for each, number in pairs},
        found.values[0],
        chance,
        float(plain),
        not chance < fit.model.least_chance,
        tuple(each.name for each, number in sliding if min(number - each.low, each.high - number) < each.step),
        bool(sliding and max(remoteness, search.moves.remoteness(settings[None])[0]) > AT_THE_RIM),
        bool(found.extrapolated[0] or remoteness > SUPPORTED + 1e-5),
    )
