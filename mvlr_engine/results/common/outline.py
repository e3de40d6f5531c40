"""The names in a fitted model, for controls that offer them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.model import Frozen, Hypothesis, Term, columns_of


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

    def as_shown(self, hypothesis: Hypothesis) -> Hypothesis:
        """About the effects that the grid shows."""
        return self.anchored(replace(hypothesis, at_means=True))

    def anchored(self, hypothesis: Hypothesis) -> Hypothesis:
        """The same claim, whichever levels become the references later."""
        named = [name for row in hypothesis.L for name in row]
        terms = [term for term, names in self.slopes.items() if not set(names).isdisjoint(named)]
        wider = [term for term in self.slopes if any(set(each) <= set(term) for each in terms)]
        involved = self.factors if not set(self.intercept).isdisjoint(named) else columns_of(wider)
        references = {name: self.factors[name][1] for name in involved if name in self.factors}
        return replace(hypothesis, reference_levels=Frozen(references | hypothesis.reference_levels))


def outline_of(fit: Fit) -> Outline:
    design, names = fit.design, fit.design.names()
    slopes = {block.term: names[block.columns] for block in design.blocks}
    factors = {name: (each.levels, each.levels[each.reference]) for name, each in design.factors.items()}
    return Outline(fit.responses, design.predictors, tuple(names[: design.intercept]), slopes, factors)
