"""Every result, in the order in which the window and the exports show them."""

from mvlr_engine.notes import Refusal
from mvlr_engine.results import (
    assumptions,
    canonical,
    coefficients,
    comparison,
    covariance,
    hypotheses,
    means,
    predictions,
    profiler,
    summary,
    term_tests,
    working,
)
from mvlr_engine.results.entry import AnyEntry

CATALOGUE: tuple[AnyEntry, ...] = (
    *summary.ENTRIES,
    *coefficients.ENTRIES,
    *covariance.ENTRIES,
    *assumptions.ENTRIES,
    *term_tests.ENTRIES,
    *means.ENTRIES,
    *canonical.ENTRIES,
    *hypotheses.ENTRIES,
    *comparison.ENTRIES,
    *profiler.ENTRIES,
    *predictions.ENTRIES,
    *working.ENTRIES,
)
_BY_ID = {entry.id: entry for entry in CATALOGUE}


def find_entry(id: str) -> AnyEntry:
    if id not in _BY_ID:
        raise Refusal(f"There is no result “{id}”. The results are: {', '.join(_BY_ID)}.")
    return _BY_ID[id]
