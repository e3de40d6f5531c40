"""The fits that are compared, and what is said of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mvlr_engine.diagnostics.card import Verdict, invalidating_problem, report_card
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.selection.candidates import optimism
from mvlr_engine.results.common.fields import p_field
from mvlr_engine.results.table import Field
from mvlr_engine.support.notes import listed

NOT_A_DIFFERENCE = "A small p in one analysis and not in another does not show that the two differ."


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    fit: Fit
    split_by: str | None = None
    """The column of which it takes one level."""


def trusted_p(fit: Fit, p: ArrayLike, key: str = "p") -> Field:
    """Bold only if the fit's own card lets its tests assert anything."""
    field = p_field(fit, p, key)
    return replace(field, bold=np.zeros(len(field.values), bool)) if invalidating_problem(fit) else field


def verdict(fit: Fit) -> str:
    if problem := invalidating_problem(fit):
        return f"Do not trust its tests: {problem.title.lower()}"
    for grade, words in ((Verdict.PROBLEM, "May mislead"), (Verdict.CAUTION, "Take care")):
        if titles := [each.title.lower() for each in report_card(fit) if each.concern and each.verdict is grade]:
            return f"{words}: {', '.join(titles)}"
    has_cautions = any(each.verdict is Verdict.CAUTION for each in report_card(fit))
    return "Only minor cautions" if has_cautions else "No fault found"


def distrust(sides: Sequence[Side]) -> tuple[str, ...]:
    names = [f"“{side.name}”" for side in sides if invalidating_problem(side.fit)]
    sentence = f"No p is bold for {listed(names, len(names))}, whose tests cannot be trusted."
    return (*([sentence] if names else ()), *by_analysis(sides, [" ".join(optimism(side.fit)) for side in sides]))


def by_analysis(sides: Sequence[Side], sentences: Sequence[str]) -> tuple[str, ...]:
    """Each sentence once, after the names of the analyses that it is true of, unless that is all of them."""
    owners: dict[str, list[str]] = {}
    for side, sentence in zip(sides, sentences, strict=True):
        owners.setdefault(sentence, []).append(f"“{side.name}”")
    return tuple(
        sentence if len(owners) == 1 else f"{listed(names, len(names))}: {sentence}"
        for sentence, names in owners.items()
        if sentence
    )
