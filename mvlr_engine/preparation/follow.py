"""Keeping a model in step with the data as columns are marked, renamed, changed or lost."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mvlr_engine.dataset import Dataset, Kind
from mvlr_engine.model import ROW_KEYS, Contrast, Frozen, Model, Term
from mvlr_engine.preparation.edits import Edit, Rename, RenameLevels, SetKind
from mvlr_engine.preparation.reshape import Lengthen, Widen
from mvlr_engine.support.notes import listed


def without(model: Model, names: Sequence[str]) -> Model:
    """The model with these columns neither dependent nor in any term."""
    left = model.with_columns(dict.fromkeys(names), ("responses", "terms", "marginal_means"))
    return left.changed(searched_among=()) if model.terms and not left.terms else left  # the user is starting afresh


def with_terms(model: Model, terms: Iterable[Term]) -> Model:
    """These in place of the model's own. A column that is left in no term is dropped, as by `without`."""
    changed = model.changed(terms=terms)
    return without(changed, [name for name in model.predictors if name not in changed.predictors])


def without_terms(model: Model, terms: Collection[Term]) -> Model:
    return with_terms(model, (term for term in model.terms if term not in terms))


def with_responses(model: Model, names: Sequence[str]) -> Model:
    model = without(model, [name for name in names if name not in model.responses])
    categorical = [name for name in model.categorical if name not in names]
    return model.changed(responses=[*model.responses, *names], categorical=categorical)


def with_predictors(model: Model, names: Sequence[str]) -> Model:
    """Main effects go before products, so that Type I tests and aliasing take them first."""
    model = without(model, [name for name in names if name in model.responses])
    place = max((i + 1 for i, term in enumerate(model.terms) if len(term) == 1), default=0)
    present = set(model.terms)
    fresh = [(name,) for name in names if (name,) not in present]
    return model.changed(terms=[*model.terms[:place], *fresh, *model.terms[place:]])


def with_rows(model: Model, **keys: object) -> Model:
    """With these keys on how the rows depend on each other. Errors or imputing that do not go with them give way."""
    keys = {"autoregressive": False, "cluster_by": None} | keys
    plain = model.changed(standard_errors="classical", missing="drop", **keys)
    for key in ("missing", "standard_errors"):
        if plain.supports(**{key: getattr(model, key)}):
            plain = plain.changed(**{key: getattr(model, key)})
    return plain


def with_method(model: Model, method: str) -> Model:
    """Options that partial least squares does not go with give way."""
    if method != "pls":
        return model.changed(method=method)
    plain = {"intercept": True, "standard_errors": "classical", "missing": "drop", "within": None}
    return model.changed(method=method, autoregressive=bool(model.autoregressive), **plain)


def gave_way(before: Model, after: Model) -> str:
    """A sentence on what `with_rows` or `with_method` had to give up, if anything."""
    if all(getattr(before, key) == getattr(after, key) for key in ("autoregressive", "cluster_by", "method")):
        return ""
    lost = [f"{before.standard_errors} errors"] if before.standard_errors != after.standard_errors else []
    lost += ["imputed values"] if before.missing != after.missing else []
    lost += ["repeated measures"] if before.within and not after.within else []
    sentences = [f"This does not go with {listed(lost)}, which are now off."] if lost else []
    return " ".join([*sentences, *(["It needs an intercept."] if after.intercept > before.intercept else [])])


def substituted(model: Model, old: str, new: str) -> Model:
    """With column `new` in the place of `old` among the responses and terms.

    Scenarios, limits and hypotheses hold values in the old column's units, so they are left as they are.
    """
    return model.with_columns({old: new}, ("responses", "terms", "compare_with", "searched_among"))


def _renamed(model: Model, old: str, new: str) -> Model:
    return _in_coefficients(model, rf"{re.escape(old)}(?=[⁰¹²³⁴⁵⁶⁷⁸⁹]*(?:$|\[| × ))", new).with_columns({old: new})


def after(model: Model, edit: Edit) -> Model:
    """The model that means the same once the edit is made."""
    if isinstance(edit, Rename):
        return _renamed(model, edit.column, edit.name)
    if isinstance(edit, RenameLevels):
        return _with_levels_renamed(model, edit.column, dict(edit.changes))
    if isinstance(edit, Widen):
        return _reshaped(model, [edit.subject, *edit.occasions, *edit.values])
    if isinstance(edit, Lengthen):
        return _reshaped(model, edit.columns)
    if isinstance(edit, SetKind):
        name, numeric = edit.column, edit.kind == Kind.NUMBER
        model = model if numeric or name not in model.responses else without(model, [name])
        terms, tried = (
            [term for term in each if edit.kind != Kind.CATEGORY or term.count(name) < 2]
            for each in (model.terms, model.searched_among)
        )
        return model.changed(
            terms=terms,
            searched_among=tried,
            categorical=[other for other in model.categorical if other != name],
            reference_levels={key: level for key, level in model.reference_levels.items() if key != name},
            weights=None if model.weights == name and not numeric else model.weights,
        )
    return model


def fitted_to(model: Model, data: Dataset) -> Model:
    """The model less whatever `data` cannot supply."""
    absent = dict.fromkeys(name for name in (*model.used_columns, *model.categorical) if name not in data)
    numeric = (name for name in (*model.responses, model.weights) if name is not None and name in data)
    lost = [*absent, *(name for name in numeric if not data[name].has_numbers)]
    references = {
        name: level
        for name, level in model.reference_levels.items()
        if name in data and level in data[name].as_category().levels
    }
    model = without(model, lost).with_columns(absent, ("categorical", *ROW_KEYS))
    return model.with_columns(dict.fromkeys(lost), ["weights"]).changed(reference_levels=references)


def _reshaped(model: Model, gone: Sequence[str]) -> Model:
    model = without(model.changed(compare_with=None, searched_among=()), gone)
    return model.with_columns(dict.fromkeys(gone), ("categorical", "reference_levels", *ROW_KEYS))


def _with_levels_renamed(model: Model, column: str, changes: Mapping[str, str]) -> Model:
    def in_values(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {name: changes.get(value, value) if name == column else value for name, value in entries.items()}

    def in_contrast(contrast: Contrast) -> Contrast:
        sides = (
            dict.fromkeys(changes.get(level, level) for level in side) for side in (contrast.first, contrast.second)
        )
        return Contrast(column, *map(tuple, sides))

    pattern = rf"{re.escape(column)}\[({'|'.join(map(re.escape, changes))})\]"
    model = _in_coefficients(model, pattern, lambda match: f"{column}[{changes[match[1]]}]")
    return model.changed(
        reference_levels=in_values(model.reference_levels),
        predict=map(in_values, model.predict),
        contrasts=[in_contrast(each) if each.factor == column else each for each in model.contrasts],
        hypotheses=[
            replace(each, reference_levels=Frozen(in_values(each.reference_levels))) for each in model.hypotheses
        ],
    )


def _in_coefficients(model: Model, pattern: str, new: str | Callable[[re.Match[str]], str]) -> Model:
    """Rewrite one part of each coefficient's name in the hypotheses."""

    def rewrite(row: Mapping[str, float]) -> Frozen[float]:
        weights: dict[str, float] = {}
        for name, weight in row.items():
            name = re.sub(rf"(?:^|(?<= × )){pattern}", new if callable(new) else lambda _: new, name)
            weights[name] = weights.get(name, 0.0) + weight
        return Frozen(weights)

    return model.changed(hypotheses=[replace(each, L=tuple(map(rewrite, each.L))) for each in model.hypotheses])
