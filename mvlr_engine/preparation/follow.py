"""Keeping a model in step with the data as columns are marked, renamed, changed or lost."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mvlr_engine.dataset import Dataset, Kind
from mvlr_engine.model import Frozen, Model
from mvlr_engine.preparation.edits import Edit, Rename, RenameLevels, SetKind


def without(model: Model, names: Sequence[str]) -> Model:
    """The model with these columns neither dependent nor in any term."""
    gone = set(names)
    return model.changed(
        responses=[name for name in model.responses if name not in gone],
        terms=[term for term in model.terms if gone.isdisjoint(term)],
        marginal_means=[name for name in model.marginal_means if name not in gone],
    )


def with_responses(model: Model, names: Sequence[str]) -> Model:
    model = without(model, [name for name in names if name not in model.responses])
    categorical = [name for name in model.categorical if name not in names]
    return model.changed(responses=[*model.responses, *names], categorical=categorical)


def with_predictors(model: Model, names: Sequence[str]) -> Model:
    """Main effects go before products, so that Type I tests and aliasing take them first."""
    model = without(model, [name for name in names if name in model.responses])
    place = max((i + 1 for i, term in enumerate(model.terms) if len(term) == 1), default=0)
    fresh = [(name,) for name in names if (name,) not in model.terms]
    return model.changed(terms=[*model.terms[:place], *fresh, *model.terms[place:]])


def substituted(model: Model, old: str, new: str) -> Model:
    """With column `new` in the place of `old` among the responses and terms.

    Scenarios, limits and hypotheses hold values in the old column's units, so they are left as they are.
    """

    def swapped(names: Sequence[str]) -> list[str]:
        return [new if name == old else name for name in names]

    return model.changed(
        responses=swapped(model.responses),
        terms=map(swapped, model.terms),
        compare_with=model.compare_with and map(swapped, model.compare_with),
    )


def _renamed(model: Model, old: str, new: str) -> Model:
    def swap(name: Any) -> Any:
        return new if name == old else name

    def in_keys(entries: Mapping[str, Any]) -> Frozen[Any]:
        return Frozen({swap(name): value for name, value in entries.items()})

    model = _in_coefficients(model, rf"{re.escape(old)}(?=[⁰¹²³⁴⁵⁶⁷⁸⁹]*(?:$|\[| × ))", new)
    return substituted(model, old, new).changed(
        categorical=list(map(swap, model.categorical)),
        reference_levels=in_keys(model.reference_levels),
        weights=swap(model.weights),
        order_by=swap(model.order_by),
        hypotheses=[replace(each, M=each.M and tuple(map(in_keys, each.M))) for each in model.hypotheses],
        predict=list(map(in_keys, model.predict)),
        marginal_means=list(map(swap, model.marginal_means)),
        limits=in_keys(model.limits),
    )


def after(model: Model, edit: Edit) -> Model:
    """The model that means the same once the edit is made."""
    if isinstance(edit, Rename):
        return _renamed(model, edit.column, edit.name)
    if isinstance(edit, RenameLevels):
        return _with_levels_renamed(model, edit.column, dict(edit.changes))
    if isinstance(edit, SetKind):
        name, numeric = edit.column, edit.kind == Kind.NUMBER
        model = model if numeric or name not in model.responses else without(model, [name])
        return model.changed(
            terms=[term for term in model.terms if edit.kind != Kind.CATEGORY or term.count(name) < 2],
            categorical=[other for other in model.categorical if other != name],
            reference_levels={key: level for key, level in model.reference_levels.items() if key != name},
            weights=None if model.weights == name and not numeric else model.weights,
        )
    return model


def fitted_to(model: Model, data: Dataset) -> tuple[Model, list[str]]:
    """The model less whatever `data` cannot supply, and a sentence for each thing lost."""
    lost = [name for name in model.used_columns if name not in data]
    notes = [f"The model no longer uses {name}: the data have no such column." for name in lost]
    for name in (*model.responses, model.weights):
        if name is not None and name in data and data[name].kind is not Kind.NUMBER:
            lost.append(name)
            notes.append(f"The model no longer uses {name}: it is a {data[name].kind} in these data.")
    references = {}
    for name, level in model.reference_levels.items():
        if name in data and level in data[name].as_category().levels:
            references[name] = level
        elif name in data:
            notes.append(f"{name} has no level “{level}” now, so its first level is the reference.")
    return without(model, lost).changed(
        categorical=[name for name in model.categorical if name in data],
        reference_levels=references,
        weights=None if model.weights in lost else model.weights,
        order_by=model.order_by if model.order_by in data else None,
    ), notes


def _with_levels_renamed(model: Model, column: str, changes: Mapping[str, str]) -> Model:
    def in_values(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {name: changes.get(value, value) if name == column else value for name, value in entries.items()}

    pattern = rf"{re.escape(column)}\[({'|'.join(map(re.escape, changes))})\]"
    model = _in_coefficients(model, pattern, lambda match: f"{column}[{changes[match[1]]}]")
    return model.changed(reference_levels=in_values(model.reference_levels), predict=map(in_values, model.predict))


def _in_coefficients(model: Model, pattern: str, new: str | Callable[[re.Match[str]], str]) -> Model:
    """Rewrite one part of each coefficient's name in the hypotheses."""

    def rewrite(row: Mapping[str, float]) -> Frozen[float]:
        weights: dict[str, float] = {}
        for name, weight in row.items():
            name = re.sub(rf"(?:^|(?<= × )){pattern}", new if callable(new) else lambda _: new, name)
            weights[name] = weights.get(name, 0.0) + weight
        return Frozen(weights)

    return model.changed(hypotheses=[replace(each, L=tuple(map(rewrite, each.L))) for each in model.hypotheses])
