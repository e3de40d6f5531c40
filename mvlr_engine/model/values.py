"""The values that a model holds, checked as they come in."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NoReturn, TypeVar

from mvlr_engine.dataset import number_text
from mvlr_engine.support.notes import Refusal, listed

Value = TypeVar("Value")

Point = Mapping[str, float | str]
"""A value for each predictor."""

Limits = tuple[float | None, float | None]


class Frozen(dict[str, Value]):
    """A dict that is hashed, and so is never changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __setitem__(self, key: str, value: Value) -> NoReturn:
        raise TypeError("A model cannot be changed in place; use Model.changed().")

    def __reduce__(self) -> tuple[Any, ...]:
        return Frozen, (dict(self),)


def level_label(level: str | float) -> str:
    return level if isinstance(level, str) else number_text(checked_number(level))


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(map(checked_name, names)))


def checked_references(levels: Mapping[str, str | float] | None) -> Frozen[str]:
    return Frozen({name: level_label(level) for name, level in (levels or {}).items()})


def checked_levels(levels: Sequence[str | float]) -> tuple[str, ...]:
    return (levels,) if isinstance(levels, str) else tuple(map(level_label, levels))


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise Refusal(f"A column's name must be text, not {name!r}.")
    return name


def checked_number(value: Any) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise Refusal(f"The model needs a number where it has {value!r}.")
    return float(value)


def checked_count(value: Any, least: int, key: str) -> int | None:
    if value is not None and (isinstance(value, bool) or checked_number(value) % 1 or value < least):
        raise Refusal(f"“{key}” must be a whole number from {least} up, not {value!r}.")
    return None if value is None else int(value)


def checked_setting(value: Any) -> float | str:
    return value if isinstance(value, str) else checked_number(value)


def checked_limits(response: str, pair: Sequence[float | None]) -> Limits:
    low, high = (None if limit is None else checked_number(limit) for limit in pair)
    if low is not None and high is not None and low >= high:
        raise Refusal(f"The lower limit of {response} must be below its upper limit.")
    return low, high


def one_of(value: Value, allowed: Sequence[Value], key: str) -> Value:
    if value not in allowed:
        raise Refusal(f"“{key}” must be one of {', '.join(map(str, allowed))}, not {value!r}.")
    return value


def only_known(entry: Mapping[str, Any], known: Sequence[str], where: str) -> None:
    if unknown := [key for key in entry if key not in known]:
        raise Refusal(f"Unknown key in {where}: {listed(unknown)}. The keys are {', '.join(known)}.")
