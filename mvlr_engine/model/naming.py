"""The keys that name columns, and how each follows a column that is renamed or goes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from mvlr_engine.model.questions import Contrast, Hypothesis
from mvlr_engine.model.terms import Term
from mvlr_engine.model.values import Frozen, Value

Renaming = Mapping[str, str | None]
"""The new name of some columns; None for one that is to go."""

ROW_KEYS = ("weights", "order_by", "cluster_by")
"""The keys that each name a column which describes the rows."""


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


COLUMN_KEYS: dict[str, Callable[[Any, Renaming], Any]] = {
    **dict.fromkeys(ROW_KEYS, _in_name),
    **dict.fromkeys(("responses", "categorical", "marginal_means"), _in_names),
    **dict.fromkeys(("terms", "compare_with", "searched_among"), _in_terms),
    **dict.fromkeys(("reference_levels", "limits", "goals", "locked"), _in_keys),
    "predict": _in_each,
    "hypotheses": _in_hypotheses,
    "contrasts": _in_contrasts,
}
"""Every key that names columns, and how it holds them."""
