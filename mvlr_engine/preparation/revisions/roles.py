"""The parts of a model that the data cannot supply for now, and how they rejoin it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mvlr_engine.model import Model, term_label
from mvlr_engine.preparation.edits import Edit
from mvlr_engine.preparation.follow import after, without

_BY_POSITION = {"blocks": "terms", "within": "responses"}


@dataclass(frozen=True)
class Roles:
    """The model that the user wanted when the data were last read, and the one that those data allowed."""

    wanted: Model = field(default_factory=Model)
    allowed: Model = field(default_factory=Model)

    def after(self, edit: Edit) -> "Roles":
        return Roles(after(self.wanted, edit), after(self.allowed, edit))

    def rejoined(self, model: Model) -> Model:
        """`model` with what was left out. Whatever the user has changed since then stands."""
        if self.wanted == self.allowed:
            return model
        if model == self.allowed:
            return self.wanted
        unmarked = [name for name in self.allowed.predictors if name not in model.predictors]
        recast = [name for name in self.wanted.responses if name in model.predictors]
        recast += [name for name in self.wanted.predictors if name in model.responses]
        given, whole = model, without(self.wanted, unmarked + recast)
        for key, wanted in vars(whole).items():
            if key in _BY_POSITION:
                continue
            change = {key: _merged(wanted, getattr(self.allowed, key), getattr(model, key))}
            if getattr(self.wanted, key) != getattr(self.allowed, key) and model.supports(**change):
                model = model.changed(**change)
        for key, of in _BY_POSITION.items():
            if getattr(given, key) == getattr(self.allowed, key):
                model = model.changed(**{key: getattr(whole.changed(**{of: getattr(model, of)}), key)})
        return model

    def waiting(self, model: Model, exists: Callable[[str], bool]) -> list[str]:
        """A sentence for each thing that would rejoin `model`."""
        if (whole := self.rejoined(model)) is model:
            return []
        used = set(model.used_columns)
        absent = [name for name in whole.used_columns if name not in used]
        sentences = [
            f"The model is waiting for {name}: "
            + ("it is not a number in these data." if exists(name) else "the data have no such column.")
            for name in absent
        ]
        sentences += [
            f"The term {term_label(term)} is waiting until the sheet is next read."
            for term in whole.terms
            if term not in model.terms and set(term).isdisjoint(absent)
        ]
        return sentences + [
            f"{name} is waiting for its reference level “{level}”. Until then its first level is the reference."
            for name, level in whole.reference_levels.items()
            if name in model.predictors and name not in model.reference_levels
        ]


def _merged(wanted: Any, allowed: Any, now: Any) -> Any:
    if isinstance(wanted, dict):
        return {key: value for key, value in wanted.items() if key not in allowed} | now
    if not all(isinstance(each, tuple) for each in (wanted, allowed, now)):
        return wanted if now == allowed else now
    items, place = list(now), 0
    for item in wanted:
        if item not in items and item not in allowed:
            items.insert(place, item)
        if item in items:
            place = items.index(item) + 1
    return items
