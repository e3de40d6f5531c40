"""How a result is declared: its id, its place, its options and the function that builds it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Generic, TypeVar

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.model import Point
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.table import Table
from mvlr_engine.support.notes import Refusal, listed

Result = TypeVar("Result", Table, Figure)


class Section(StrEnum):
    """A tab of the window and a part of the report."""

    SUMMARY = "Summary"
    COEFFICIENTS = "Coefficients"
    COVARIANCE = "Covariance"
    RESIDUALS = "Residuals"
    TESTS = "Tests"
    PREDICT = "Predict"
    WORKING = "Working"


@dataclass(frozen=True)
class Option:
    """A choice among views of one result. The builder gets the chosen text as a keyword argument."""

    key: str
    label: str
    choices: Callable[[Fit], Sequence[str]]
    """Quick to compute: the window calls it on its own thread."""
    default: int = 0
    """The index of the choice to start with."""
    pages: bool = False
    """The choices are pages of one result, so a report has them all."""

    def choose(self, fit: Fit, wanted: str | None) -> str:
        choices = self.choices(fit)
        if wanted is not None and wanted not in choices:
            raise Refusal(f"“{wanted}” is not a choice for {self.key}. The choices are {listed(choices, 12)}.")
        return choices[min(self.default, len(choices) - 1)] if wanted is None else wanted


@dataclass(frozen=True)
class Entry(Generic[Result]):
    id: str
    title: str
    section: Section
    topic: str
    """The view within the section. Results with one topic are shown together."""
    kind: type[Result]
    build: Callable[..., Result]
    options: tuple[Option, ...] = ()
    applies: Callable[[Fit], object] = lambda fit: True
    """Whether the model calls for this result at all. Quick, and true only if every option has a choice."""
    slow: bool = False
    """It waits for the checks of the assumptions, so the window computes it apart from the rest."""
    per_row: bool = False
    """A table as long as the data: a report leaves it out."""
    at_point: bool = False
    """The builder also gets `at`: a setting of the predictors, or None for the usual one."""

    def compute(self, fit: Fit, choices: Sequence[str], at: Point | None = None) -> Result:
        chosen = {option.key: choice for option, choice in zip(self.options, choices, strict=True)}
        result = self.build(fit, **chosen, **({"at": at} if self.at_point else {}))
        return replace(result, id=self.id, title=result.title or self.title)


AnyEntry = Entry[Table] | Entry[Figure]
