"""What the user wants of each response, and which predictors the search for it may not move."""

from collections.abc import Iterable, Mapping
from typing import Any

from mvlr_engine.model.values import Frozen, checked_name, checked_number, one_of
from mvlr_engine.support.notes import Refusal

MAXIMISE, MINIMISE, WITHIN = "maximise", "minimise", "within"
USUAL_CHANCE = 0.9
USUAL_CHANCES = (0.5, 0.7, 0.8, USUAL_CHANCE, 0.95, 0.99)

Goal = str | float
"""One of the three words, or a target."""


def checked_goals(goals: Mapping[str, Goal] | None) -> Frozen[Goal]:
    def checked(name: str, goal: Any) -> Goal:
        if not isinstance(goal, str | bool):
            return checked_number(goal)
        word = str(goal).replace("mize", "mise")
        if word not in (MAXIMISE, MINIMISE, WITHIN):
            raise Refusal(f"The goal of {name} must be {MAXIMISE}, {MINIMISE}, {WITHIN} or a number, not {goal!r}.")
        return word

    return Frozen({checked_name(name): checked(name, goal) for name, goal in (goals or {}).items()})


def checked_chance(chance: Any) -> float:
    if not 0 < checked_number(chance) <= 0.999:
        raise Refusal(f"“least_chance” must be above 0 and at most 0.999, such as {USUAL_CHANCE}, not {chance}.")
    return float(chance)


def checked_locks(locks: Mapping[str, bool] | Iterable[str] | None) -> Frozen[bool]:
    named = (
        locks if isinstance(locks, Mapping) else dict.fromkeys([locks] if isinstance(locks, str) else locks or (), True)
    )
    return Frozen({checked_name(name): bool(one_of(on, (True, False), "locked")) for name, on in named.items()})
