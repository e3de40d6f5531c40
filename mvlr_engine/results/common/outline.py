"""The names in a fitted model, for controls that offer them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.model import Term


@dataclass(frozen=True)
class Outline:
    responses: tuple[str, ...]
    predictors: tuple[str, ...]
    intercept: tuple[str, ...]
    """Its name, if there is one."""
    slopes: Mapping[Term, Sequence[str]]
    """The coefficients of each term."""
    factors: Mapping[str, tuple[tuple[str, ...], str]]
    """The levels of each, and its reference level."""

    @property
    def slope_names(self) -> list[str]:
        return [name for names in self.slopes.values() for name in names]

    @property
    def coefficients(self) -> list[str]:
        return [*self.intercept, *self.slope_names]


def outline_of(fit: Fit) -> Outline:
    design, names = fit.design, fit.design.names()
    slopes = {block.term: names[block.columns] for block in design.blocks}
    factors = {name: (each.levels, each.levels[each.reference]) for name, each in design.factors.items()}
    return Outline(fit.responses, design.predictors, tuple(names[: design.intercept]), slopes, factors)
