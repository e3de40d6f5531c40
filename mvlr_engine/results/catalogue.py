"""Every result, in the order in which the window and the exports show them."""

from functools import cache

from mvlr_engine.notes import Refusal
from mvlr_engine.results.entry import AnyEntry


@cache
def catalogue() -> tuple[AnyEntry, ...]:
    """Loaded on first use, so that the window need not wait for every statistic before it appears."""
    from mvlr_engine.results import (
        assumptions,
        canonical,
        coefficients,
        comparison,
        covariance,
        hypotheses,
        interactions,
        means,
        predictions,
        profiler,
        summary,
        term_tests,
        working,
    )

    tests = (term_tests, means, interactions, canonical, hypotheses, comparison)
    modules = (summary, coefficients, covariance, assumptions, *tests, profiler, predictions, working)
    return tuple(entry for module in modules for entry in module.ENTRIES)


def find_entry(id: str) -> AnyEntry:
    for entry in catalogue():
        if entry.id == id:
            return entry
    raise Refusal(f"There is no result “{id}”. The results are: {', '.join(entry.id for entry in catalogue())}.")
