"""Every result, in the order in which the window and the exports show them."""

from functools import cache

from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.support.notes import Refusal


@cache
def catalogue() -> tuple[AnyEntry, ...]:
    """Loaded on first use, so that the window need not wait for every statistic before it appears."""
    from mvlr_engine.results.coefficients import estimates as coefficients
    from mvlr_engine.results.covariance import sigma as covariance
    from mvlr_engine.results.predict import predictions, profiler
    from mvlr_engine.results.residuals import entries as assumptions
    from mvlr_engine.results.summary import headline as summary
    from mvlr_engine.results.tests import canonical, comparison, hypotheses, interactions, means
    from mvlr_engine.results.tests import terms as term_tests
    from mvlr_engine.results.working import steps as working

    tests = (term_tests, means, interactions, canonical, hypotheses, comparison)
    modules = (summary, coefficients, covariance, assumptions, *tests, profiler, predictions, working)
    return tuple(entry for module in modules for entry in module.ENTRIES)


def find_entry(id: str) -> AnyEntry:
    for entry in catalogue():
        if entry.id == id:
            return entry
    raise Refusal(f"There is no result “{id}”. The results are: {', '.join(entry.id for entry in catalogue())}.")
