"""The best settings in words: what they achieve, and what to doubt."""

from dataclasses import dataclass

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.formatting import Style, format_number, level_text
from mvlr_engine.inference.optimising.best import Optimum, optimum
from mvlr_engine.inference.optimising.merit import responses_in_play, responses_with_goals, spreads
from mvlr_engine.inference.predicting.limits import limited_responses
from mvlr_engine.model import WITHIN, Point
from mvlr_engine.results.predict.doubts import poorly_fitted
from mvlr_engine.support.notes import listed

NEAR_ENOUGH = 0.05  # of a response's standard deviation, from its target


@dataclass(frozen=True, eq=False)
class Recommendation:
    best: Optimum
    verdict: str
    """What the settings achieve, or that no settings can do what was asked."""
    doubts: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join([self.verdict, *self.doubts])


def recommendation(fit: Fit, at: Point | None = None) -> Recommendation:
    """Locked predictors keep their values in `at`. Raises a Refusal if there is nothing to search for."""
    best, leant_on = optimum(fit, at), responses_in_play(fit)
    doubts = (
        *_flattery(best),
        *_out_of_reach(fit, best),
        *poorly_fitted(fit, leant_on, responses_with_goals(fit)),
        *_edge(best),
        *_without_limits(fit),
    )
    return Recommendation(best, _verdict(fit, best), doubts)


def _verdict(fit: Fit, best: Optimum) -> str:
    chance, least = format_number(best.chance, Style.PERCENT), level_text(fit.model.least_chance)
    if not limited_responses(fit):
        return "These settings serve the goals best."
    if not responses_with_goals(fit):
        return f"These settings give the greatest chance of meeting all the limits: {chance}."
    if best.is_safe_enough:
        return (
            f"Of the settings with at least a {least} chance of meeting all the limits, these serve the goals best. "
            f"Their chance is {chance}."
        )
    return (
        f"No settings within the data have a chance of {least} of meeting all the limits. These give the greatest, "
        f"{chance}, and set the goals aside. Widen a limit, or accept a lower chance."
    )


def missed_targets(fit: Fit, best: Optimum) -> dict[int, float]:
    """By the response."""
    goals = {j: fit.model.goals[fit.responses[j]] for j in responses_with_goals(fit)}
    targets = {j: goal for j, goal in goals.items() if isinstance(goal, float)}
    return {j: each for j, each in targets.items() if abs(best.values[j] - each) > NEAR_ENOUGH * spreads(fit)[j]}


def _flattery(best: Optimum) -> list[str]:
    plain = format_number(best.plain_chance, Style.PERCENT)
    sentence = f"The {plain} shown elsewhere for these settings is too high, as the search picked them partly by luck."
    return [sentence] if best.plain_chance > best.chance else []


def _out_of_reach(fit: Fit, best: Optimum) -> list[str]:
    missed = [
        f"{fit.responses[j]} ({format_number(best.values[j])}, not {format_number(target, Style.EXACT)})"
        for j, target in missed_targets(fit, best).items()
    ]
    return [f"The target is out of reach for {listed(missed)}."] if missed and best.is_safe_enough else []


def _edge(best: Optimum) -> list[str]:
    if best.outside:
        return ["What is locked lies outside the data, so this is an extrapolation."]
    if not (best.at_ends or best.at_rim):
        return []
    where = f", with {listed(best.at_ends, 4)} at the end of the range tried" if best.at_ends else ""
    return [f"They lie on the edge of the data{where}. Better settings may lie beyond, but only new runs can tell."]


def _without_limits(fit: Fit) -> list[str]:
    limited = limited_responses(fit)
    names = [name for j, name in enumerate(fit.responses) if fit.model.goals.get(name) == WITHIN and j not in limited]
    return [f"No limits are given for {listed(names)} to stay within."] if names else []


def how_found(fit: Fit) -> tuple[str, ...]:
    goals = [fit.model.goals[fit.responses[j]] for j in responses_with_goals(fit)]
    directions = sum(isinstance(goal, str) for goal in goals)
    sentences = {
        f"The chance of meeting all the limits must be at least {level_text(fit.model.least_chance)}.": (
            goals and limited_responses(fit)
        ),
        "Targets come before the other goals.": 0 < directions < len(goals),
        "Goals of a kind count equally, each in standard deviations of its response.": (
            max(directions, len(goals) - directions) > 1
        ),
        "The search keeps to settings like those in the data. Unless the data are from an experiment, changing a "
        "setting may not change the result.": True,
    }
    return tuple(sentence for sentence, applies in sentences.items() if applies)
