"""What to fit: frozen, hashable, and convertible to and from JSON."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, NoReturn, TypeVar

from mvlr_engine.arrangement import blocks_after, checked_blocks, why_not_within, within_after
from mvlr_engine.dataset import number_text
from mvlr_engine.support.notes import Refusal, listed

Value = TypeVar("Value")
Term = tuple[str, ...]
"""Columns multiplied together; a repeated name is a power."""
Point = Mapping[str, float | str]
"""A value for each predictor."""
Limits = tuple[float | None, float | None]
Renaming = Mapping[str, str | None]
"""The new name of some columns; None for one that is to go."""

MOST_COLUMNS = 2000
SUMS_OF_SQUARES = ("I", "II", "III")
STANDARD_ERRORS = ("classical", "HC3", "bootstrap", "HAC")
MISSING = ("drop", "impute")
TEST_AT = ("means", "zero")
HIGHEST_ORDER = 24
NO_REFIT = (
    "sum_of_squares",
    "confidence",
    "standard_errors",
    "hypotheses",
    "predict",
    "marginal_means",
    "contrasts",
    "compare_with",
    "limits",
    "blocks",
    "within",
)
"""The keys that only question a fit. Whatever is cached from one of them says so, by `cached_per`."""
ROW_KEYS = ("weights", "order_by", "cluster_by")
"""The keys that each name a column which describes the rows."""


class Frozen(dict[str, Value]):
    """A dict that is hashed, and so is never changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __setitem__(self, key: str, value: Value) -> NoReturn:
        raise TypeError("A model cannot be changed in place; use Model.changed().")

    def __reduce__(self) -> tuple[Any, ...]:
        return Frozen, (dict(self),)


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
        _only_known(entry, [each.name for each in fields(cls)], "a hypothesis")
        if not entry.get("L"):
            raise Refusal("A hypothesis needs at least one row in L.")

        def weights(rows: Iterable[Mapping[str, Any]]) -> tuple[Frozen[float], ...]:
            return tuple(Frozen({name: _number(weight) for name, weight in row.items()}) for row in rows)

        return cls(
            str(entry.get("name", "Hypothesis")),
            weights(entry["L"]),
            weights(entry["M"]) if entry.get("M") else None,
            tuple(tuple(map(_number, row)) for row in entry["C"]) if entry.get("C") else None,
            _one_of(entry.get("at_means", False), (True, False), "at_means"),
            _references(entry.get("reference_levels")),
        )


@dataclass(frozen=True)
class Contrast:
    """The mean of some levels of a factor, less that of others. With no levels, the trend over them all."""

    factor: str
    first: tuple[str, ...] = ()
    second: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> "Contrast":
        _only_known(entry, [each.name for each in fields(cls)], "a contrast")
        sides = (entry.get(key, ()) for key in ("first", "second"))
        levels = (map(level_label, [side] if isinstance(side, str | int | float) else side) for side in sides)
        return cls(_name(entry.get("factor")), *(tuple(dict.fromkeys(side)) for side in levels))

    @property
    def name(self) -> str:
        if not (self.first or self.second):
            return f"{self.factor}: trend"
        return f"{self.factor}: {' & '.join(self.first)} against {' & '.join(self.second)}"


@dataclass(frozen=True, init=False, eq=False)
class Model:
    """The responses, the terms and the options of an analysis. Names are never parsed as a formula."""

    responses: tuple[str, ...]
    terms: tuple[Term, ...]
    categorical: tuple[str, ...]
    reference_levels: Frozen[str]
    intercept: bool
    weights: str | None
    order_by: str | None
    autoregressive: bool | int
    cluster_by: str | None
    missing: str
    sum_of_squares: str
    test_at: str
    confidence: float

    standard_errors: str
    hypotheses: tuple[Hypothesis, ...]
    predict: tuple[Frozen[float | str], ...]
    marginal_means: tuple[str, ...]
    contrasts: tuple[Contrast, ...]

    compare_with: tuple[Term, ...] | None
    limits: Frozen[Limits]
    blocks: tuple[int, ...]
    within: Frozen[tuple[str, ...]]

    def __init__(
        self,
        responses: Sequence[str] = (),
        terms: Iterable[str | Sequence[str]] = (),
        *,
        categorical: Sequence[str] = (),
        reference_levels: Mapping[str, str | float] | None = None,
        intercept: bool = True,
        weights: str | None = None,
        order_by: str | None = None,
        autoregressive: bool | int = False,
        cluster_by: str | None = None,
        missing: str = "drop",
        sum_of_squares: str = "II",
        test_at: str = "means",
        confidence: float = 0.95,
        standard_errors: str = "classical",
        hypotheses: Iterable[Hypothesis | Mapping[str, Any]] | None = None,
        predict: Iterable[Point] | None = None,
        marginal_means: Sequence[str] | None = None,
        contrasts: Iterable[Contrast | Mapping[str, Any]] | None = None,
        compare_with: Iterable[str | Sequence[str]] | None = None,
        limits: Mapping[str, Sequence[float | None]] | None = None,
        blocks: Iterable[int] | None = None,
        within: Mapping[str, Sequence[str | float]] | None = None,
    ) -> None:
        if not 0 < _number(confidence) < 1:
            raise Refusal(f"The confidence level must lie between 0 and 1, such as 0.95, not {confidence}.")
        vars(self).update(
            responses=_distinct_names(responses),
            terms=_terms(terms),
            categorical=_distinct_names(categorical),
            reference_levels=_references(reference_levels),
            intercept=_one_of(intercept, (True, False), "intercept"),
            weights=None if weights is None else _name(weights),
            order_by=None if order_by is None else _name(order_by),
            autoregressive=_order(autoregressive),
            cluster_by=None if cluster_by is None else _name(cluster_by),
            missing=_one_of(missing, MISSING, "missing"),
            sum_of_squares=_one_of(sum_of_squares, SUMS_OF_SQUARES, "sum_of_squares"),
            test_at=_one_of(test_at, TEST_AT, "test_at"),
            confidence=float(confidence),
            standard_errors=_one_of(standard_errors, STANDARD_ERRORS, "standard_errors"),
            hypotheses=tuple(h if isinstance(h, Hypothesis) else Hypothesis.from_json(h) for h in hypotheses or ()),
            predict=tuple(Frozen({name: _setting(value) for name, value in point.items()}) for point in predict or ()),
            marginal_means=_distinct_names(marginal_means or ()),
            contrasts=tuple(
                dict.fromkeys(c if isinstance(c, Contrast) else Contrast.from_json(c) for c in contrasts or ())
            ),
            compare_with=None if compare_with is None else _terms(compare_with),
            limits=Frozen({name: _limits(name, pair) for name, pair in (limits or {}).items()}),
            within=Frozen({_name(name): _levels(levels) for name, levels in (within or {}).items()}),
        )
        vars(self).update(blocks=checked_blocks(blocks or (), len(self.terms)))
        if reason := _why_unsupported(self) or why_not_within(self.within, len(self.responses)):
            raise Refusal(reason)

    @classmethod
    def from_json(cls, entry: Any) -> "Model":
        if not isinstance(entry, dict):
            raise Refusal('A model is a JSON object, such as {"responses": ["y"], "terms": ["x"]}.')
        _only_known(entry, [each.name for each in fields(cls)], "the model")
        try:
            return cls(**entry)
        except (TypeError, AttributeError, ValueError, OverflowError) as error:
            raise Refusal(f"A part of the model has the wrong form: {error}.") from error

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            **{key: [dict(vars(each)) for each in getattr(self, key)] for key in ("hypotheses", "contrasts")},
        }

    def changed(self, **changes: Any) -> "Model":
        """A copy with the given keys replaced. Blocks follow the terms, and repeated measures the responses."""
        return self._changed(changes, {})

    def _changed(self, changes: dict[str, Any], renamed: Renaming) -> "Model":
        if self.blocks and "terms" in changes and "blocks" not in changes:
            terms = changes["terms"] = _terms(changes["terms"])
            old = [tuple(sorted(_in_name(name, renamed) or "" for name in term)) for term in self.terms]
            changes["blocks"] = blocks_after(self.blocks, old, [tuple(sorted(term)) for term in terms])
        if self.within and "responses" in changes and "within" not in changes:
            names = changes["responses"] = _distinct_names(changes["responses"])
            changes["within"] = within_after(self.within, [_in_name(name, renamed) for name in self.responses], names)
        return replace(self, **changes)

    def supports(self, **changes: Any) -> bool:
        """Whether these keys go with the others, and so may be offered."""
        try:
            self.changed(**changes)
        except Refusal:
            return False
        return True

    def with_columns(self, renamed: Renaming, keys: Iterable[str] | None = None) -> "Model":
        """With some columns renamed, or taken out, under the given keys or else under all that name columns."""
        values = ((key, getattr(self, key)) for key in keys or _COLUMN_KEYS)
        return self._changed({key: _COLUMN_KEYS[key](value, renamed) for key, value in values if value}, renamed)

    def has_same_fit(self, other: "Model") -> bool:
        return self._compared(NO_REFIT) == other._compared(NO_REFIT)

    def _compared(self, ignoring: Sequence[str] = ()) -> tuple[object, ...]:
        """Python takes True for 1, but an order that is chosen is not order 1."""
        return self.autoregressive is True, *(value for key, value in vars(self).items() if key not in ignoring)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns that the terms use, in order of first use."""
        return columns_of(self.terms)

    @property
    def used_columns(self) -> tuple[str, ...]:
        """A row needs a value in each of these."""
        extras = [name for key in ROW_KEYS if (name := getattr(self, key)) is not None]
        return tuple(dict.fromkeys([*self.responses, *self.predictors, *extras]))

    @property
    def alpha(self) -> float:
        return 1 - self.confidence


def columns_of(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for name in term))


def parts_of(term: Term) -> dict[str, int]:
    """The power of each distinct column, in the order written."""
    return {name: term.count(name) for name in term}


_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_label(name: str, power: int) -> str:
    return name if power == 1 else name + str(power).translate(_SUPERSCRIPTS)


def term_label(term: Term) -> str:
    """'x × g', 'x²'."""
    return " × ".join(power_label(name, power) for name, power in parts_of(term).items())


def level_label(level: str | float) -> str:
    return level if isinstance(level, str) else number_text(_number(level))


def _in_name(name: str, renamed: Renaming) -> str | None:
    return renamed.get(name, name)


def _in_names(names: Iterable[str], renamed: Renaming) -> list[str]:
    return [new for name in names if (new := _in_name(name, renamed)) is not None]


def _in_terms(terms: Iterable[Term], renamed: Renaming) -> list[list[str]]:
    return [new for term in terms if len(new := _in_names(term, renamed)) == len(term)]


def _in_keys(entries: Mapping[str, Value], renamed: Renaming) -> Frozen[Value]:
    return Frozen({new: value for name, value in entries.items() if (new := _in_name(name, renamed)) is not None})


def _in_each(rows: Iterable[Mapping[str, Value]], renamed: Renaming) -> tuple[Frozen[Value], ...]:
    return tuple(_in_keys(row, renamed) for row in rows)


def _in_hypotheses(hypotheses: Iterable[Hypothesis], renamed: Renaming) -> list[Hypothesis]:
    """L names coefficients, which `preparation.follow` keeps in step."""
    return [
        replace(each, M=each.M and _in_each(each.M, renamed), reference_levels=_in_keys(each.reference_levels, renamed))
        for each in hypotheses
    ]


def _in_contrasts(contrasts: Iterable[Contrast], renamed: Renaming) -> list[Contrast]:
    return [replace(each, factor=new) for each in contrasts if (new := _in_name(each.factor, renamed)) is not None]


_COLUMN_KEYS: dict[str, Callable[[Any, Renaming], Any]] = {
    **dict.fromkeys(ROW_KEYS, _in_name),
    **dict.fromkeys(("responses", "categorical", "marginal_means"), _in_names),
    **dict.fromkeys(("terms", "compare_with"), _in_terms),
    **dict.fromkeys(("reference_levels", "limits"), _in_keys),
    "predict": _in_each,
    "hypotheses": _in_hypotheses,
    "contrasts": _in_contrasts,
}
"""Every key that names columns, and how it holds them."""


def _why_unsupported(model: Model) -> str:
    errors = model.standard_errors
    if model.autoregressive and model.cluster_by:
        return "Rows are taken as in time order or as grouped, not both. Grouping allows for time within each group."
    if model.autoregressive and errors in ("HAC", "bootstrap"):
        return f"Autoregressive errors go with classical or HC3 standard errors, and not with {errors}."
    if model.cluster_by and errors in ("HC3", "HAC"):
        return f"Grouping allows for unequal spread and for time within each group, so it takes no {errors} errors."
    if model.missing == "impute" and model.autoregressive:
        return (
            "Imputing ignores time order, so it cannot go with autoregressive errors, which take missing rows as gaps."
        )
    if model.missing == "impute" and errors in ("HAC", "bootstrap"):
        return f"Imputed values go with classical or HC3 errors, or with groups, but not with {errors} errors."
    return ""


def _order(order: Any) -> bool | int:
    if order not in range(HIGHEST_ORDER + 1):
        raise Refusal(f"“autoregressive” must be true, false or an order up to {HIGHEST_ORDER}, not {order!r}.")
    return order if isinstance(order, bool) else int(order) or False


def _terms(terms: Iterable[str | Sequence[str]]) -> tuple[Term, ...]:
    """A bare name is a one-column term; a term repeated, in any order of its columns, counts once."""
    distinct: dict[Term, Term] = {}
    for entry in [terms] if isinstance(terms, str) else terms:
        term = (entry,) if isinstance(entry, str) else tuple(map(_name, entry))
        if not term:
            raise Refusal("A term must name at least one column.")
        distinct.setdefault(tuple(sorted(term)), term)
    return tuple(distinct.values())


def _distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(map(_name, names)))


def _references(levels: Mapping[str, str | float] | None) -> Frozen[str]:
    return Frozen({name: level_label(level) for name, level in (levels or {}).items()})


def _levels(levels: Sequence[str | float]) -> tuple[str, ...]:
    return (levels,) if isinstance(levels, str) else tuple(map(level_label, levels))


def _name(name: object) -> str:
    if not isinstance(name, str):
        raise Refusal(f"A column's name must be text, not {name!r}.")
    return name


def _number(value: Any) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise Refusal(f"The model needs a number where it has {value!r}.")
    return float(value)


def _setting(value: Any) -> float | str:
    return value if isinstance(value, str) else _number(value)


def _limits(response: str, pair: Sequence[float | None]) -> Limits:
    low, high = (None if limit is None else _number(limit) for limit in pair)
    if low is not None and high is not None and low >= high:
        raise Refusal(f"The lower limit of {response} must be below its upper limit.")
    return low, high


def _one_of(value: Value, allowed: Sequence[Value], key: str) -> Value:
    if value not in allowed:
        raise Refusal(f"“{key}” must be one of {', '.join(map(str, allowed))}, not {value!r}.")
    return value


def _only_known(entry: Mapping[str, Any], known: Sequence[str], where: str) -> None:
    if unknown := [key for key in entry if key not in known]:
        raise Refusal(f"Unknown key in {where}: {listed(unknown)}. The keys are {', '.join(known)}.")
