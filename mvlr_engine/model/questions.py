"""The user's own hypotheses and contrasts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from mvlr_engine.model.values import (
    Frozen,
    checked_name,
    checked_number,
    checked_references,
    level_label,
    one_of,
    only_known,
)
from mvlr_engine.support.notes import Refusal


@dataclass(frozen=True)
class Hypothesis:
    """L·B·M = C, as weights by coefficient for each row of L and by response for each column of M."""

    name: str
    L: tuple[Frozen[float], ...]
    M: tuple[Frozen[float], ...] | None = None
    C: tuple[tuple[float, ...], ...] | None = None
    at_means: bool = False
    """Whether L weighs the effects at the means, and not the coefficients in natural units."""
    reference_levels: Frozen[str] = field(default_factory=Frozen)
    """Those that L's coefficients compare with, whatever the model's are by now."""

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> "Hypothesis":
        only_known(entry, [each.name for each in fields(cls)], "a hypothesis")
        if not entry.get("L"):
            raise Refusal("A hypothesis needs at least one row in L.")

        def weights(rows: Iterable[Mapping[str, Any]]) -> tuple[Frozen[float], ...]:
            return tuple(Frozen({name: checked_number(weight) for name, weight in row.items()}) for row in rows)

        return cls(
            str(entry.get("name", "Hypothesis")),
            weights(entry["L"]),
            weights(entry["M"]) if entry.get("M") else None,
            tuple(tuple(map(checked_number, row)) for row in entry["C"]) if entry.get("C") else None,
            one_of(entry.get("at_means", False), (True, False), "at_means"),
            checked_references(entry.get("reference_levels")),
        )


@dataclass(frozen=True)
class Contrast:
    """The mean of some levels of a factor, less that of others. With no levels, the trend over them all."""

    factor: str
    first: tuple[str, ...] = ()
    second: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> "Contrast":
        only_known(entry, [each.name for each in fields(cls)], "a contrast")
        sides = (entry.get(key, ()) for key in ("first", "second"))
        levels = (map(level_label, [side] if isinstance(side, str | int | float) else side) for side in sides)
        return cls(checked_name(entry.get("factor")), *(tuple(dict.fromkeys(side)) for side in levels))

    @property
    def name(self) -> str:
        if not (self.first or self.second):
            return f"{self.factor}: trend"
        return f"{self.factor}: {' & '.join(self.first)} against {' & '.join(self.second)}"
