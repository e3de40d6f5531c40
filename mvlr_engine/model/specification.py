"""What to fit: frozen, hashable, and convertible to and from JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from mvlr_engine.model.arrangement import blocks_after, checked_blocks, why_not_within, within_after
from mvlr_engine.model.goals import USUAL_CHANCE, Goal, checked_chance, checked_goals, checked_locks
from mvlr_engine.model.naming import COLUMN_KEYS, ROW_KEYS, Renaming
from mvlr_engine.model.questions import Contrast, Hypothesis
from mvlr_engine.model.terms import Term, columns_of, distinct_terms
from mvlr_engine.model.values import (
    Frozen,
    Limits,
    Point,
    checked_count,
    checked_levels,
    checked_limits,
    checked_name,
    checked_number,
    checked_references,
    checked_setting,
    distinct_names,
    one_of,
    only_known,
)
from mvlr_engine.support.notes import Refusal

MOST_COLUMNS = 2000

SUMS_OF_SQUARES = ("I", "II", "III")

STANDARD_ERRORS = ("classical", "HC3", "bootstrap", "HAC")

MISSING = ("drop", "impute")

TEST_AT = ("means", "zero")

METHODS = ("least_squares", "pls")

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
    "searched_among",
    "limits",
    "goals",
    "least_chance",
    "locked",
    "blocks",
    "within",
)
"""The keys that only question a fit. Whatever is cached from one of them says so, by `cached_per`."""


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
    method: str
    components: int | None
    scale: bool
    folds: int | None
    sum_of_squares: str
    test_at: str
    confidence: float

    standard_errors: str
    hypotheses: tuple[Hypothesis, ...]
    predict: tuple[Frozen[float | str], ...]
    marginal_means: tuple[str, ...]
    contrasts: tuple[Contrast, ...]

    compare_with: tuple[Term, ...] | None
    searched_among: tuple[Term, ...]
    limits: Frozen[Limits]
    goals: Frozen[Goal]
    least_chance: float
    locked: Frozen[bool]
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
        method: str = "least_squares",
        components: int | None = None,
        scale: bool = True,
        folds: int | None = None,
        sum_of_squares: str = "II",
        test_at: str = "means",
        confidence: float = 0.95,
        standard_errors: str = "classical",
        hypotheses: Iterable[Hypothesis | Mapping[str, Any]] | None = None,
        predict: Iterable[Point] | None = None,
        marginal_means: Sequence[str] | None = None,
        contrasts: Iterable[Contrast | Mapping[str, Any]] | None = None,
        compare_with: Iterable[str | Sequence[str]] | None = None,
        searched_among: Iterable[str | Sequence[str]] | None = None,
        limits: Mapping[str, Sequence[float | None]] | None = None,
        goals: Mapping[str, Goal] | None = None,
        least_chance: float = USUAL_CHANCE,
        locked: Mapping[str, bool] | Iterable[str] | None = None,
        blocks: Iterable[int] | None = None,
        within: Mapping[str, Sequence[str | float]] | None = None,
    ) -> None:
        if not 0 < checked_number(confidence) < 1:
            raise Refusal(f"The confidence level must lie between 0 and 1, such as 0.95, not {confidence}.")
        vars(self).update(
            responses=distinct_names(responses),
            terms=distinct_terms(terms),
            categorical=distinct_names(categorical),
            reference_levels=checked_references(reference_levels),
            intercept=one_of(intercept, (True, False), "intercept"),
            weights=None if weights is None else checked_name(weights),
            order_by=None if order_by is None else checked_name(order_by),
            autoregressive=_order(autoregressive),
            cluster_by=None if cluster_by is None else checked_name(cluster_by),
            missing=one_of(missing, MISSING, "missing"),
            method=one_of(method, METHODS, "method"),
            components=checked_count(components, 1, "components"),
            scale=one_of(scale, (True, False), "scale"),
            folds=checked_count(folds, 2, "folds"),
            sum_of_squares=one_of(sum_of_squares, SUMS_OF_SQUARES, "sum_of_squares"),
            test_at=one_of(test_at, TEST_AT, "test_at"),
            confidence=float(confidence),
            standard_errors=one_of(standard_errors, STANDARD_ERRORS, "standard_errors"),
            hypotheses=tuple(h if isinstance(h, Hypothesis) else Hypothesis.from_json(h) for h in hypotheses or ()),
            predict=tuple(
                Frozen({name: checked_setting(value) for name, value in point.items()}) for point in predict or ()
            ),
            marginal_means=distinct_names(marginal_means or ()),
            contrasts=tuple(
                dict.fromkeys(c if isinstance(c, Contrast) else Contrast.from_json(c) for c in contrasts or ())
            ),
            compare_with=None if compare_with is None else distinct_terms(compare_with),
            searched_among=distinct_terms(searched_among or ()),
            limits=Frozen({name: checked_limits(name, pair) for name, pair in (limits or {}).items()}),
            goals=checked_goals(goals),
            least_chance=checked_chance(least_chance),
            locked=checked_locks(locked),
            within=Frozen({checked_name(name): checked_levels(levels) for name, levels in (within or {}).items()}),
        )
        vars(self).update(blocks=checked_blocks(blocks or (), len(self.terms)))
        if reason := _why_unsupported(self) or why_not_within(self.within, len(self.responses)):
            raise Refusal(reason)

    @classmethod
    def from_json(cls, entry: Any) -> "Model":
        if not isinstance(entry, dict):
            raise Refusal('A model is a JSON object, such as {"responses": ["y"], "terms": ["x"]}.')
        only_known(entry, [each.name for each in fields(cls)], "the model")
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
            terms = changes["terms"] = distinct_terms(changes["terms"])
            old = [tuple(sorted(renamed.get(name, name) or "" for name in term)) for term in self.terms]
            changes["blocks"] = blocks_after(self.blocks, old, [tuple(sorted(term)) for term in terms])
        if self.within and "responses" in changes and "within" not in changes:
            names = changes["responses"] = distinct_names(changes["responses"])
            changes["within"] = within_after(self.within, [renamed.get(name, name) for name in self.responses], names)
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
        values = ((key, getattr(self, key)) for key in keys or COLUMN_KEYS)
        return self._changed({key: COLUMN_KEYS[key](value, renamed) for key, value in values if value}, renamed)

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


def _why_unsupported(model: Model) -> str:
    errors = model.standard_errors
    if model.method == "pls" and (lacking := _beyond_pls(model)):
        return f"Partial least squares does not go with {lacking}."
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


def _beyond_pls(model: Model) -> str:
    """Hypotheses and other tests may stay in the model, where they wait for least squares."""
    asked = {
        "a model that has no intercept": not model.intercept,
        f"{model.standard_errors} errors: its own are from cross-validation": model.standard_errors != "classical",
        "imputed values": model.missing == "impute",
        "repeated measures": model.within,
        "an autoregressive order: it allows for time by leaving out stretches of it": type(model.autoregressive) is int,
    }
    return next((what for what, is_asked in asked.items() if is_asked), "")


def _order(order: Any) -> bool | int:
    if order not in range(HIGHEST_ORDER + 1):
        raise Refusal(f"“autoregressive” must be true, false or an order up to {HIGHEST_ORDER}, not {order!r}.")
    return order if isinstance(order, bool) else int(order) or False
