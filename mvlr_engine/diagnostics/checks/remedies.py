"""The one-click changes that several checks offer. Each is offered only where it is valid and likely to help."""

import math
from collections.abc import Sequence

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.diagnostics.statistics.smoother import spread_out
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.model import power_label
from mvlr_engine.preparation.derive import free_name
from mvlr_engine.preparation.edits import Derive, Edit
from mvlr_engine.preparation.follow import substituted
from mvlr_engine.preparation.remedy import Remedy
from mvlr_engine.preparation.terms import with_two_way_terms
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.notes import counted, listed
from mvlr_engine.support.progress import checkpoint

MOST_OF_A_KIND = 3
MOST_CROSSED = 5
WIDE_RANGE = 2  # over a narrower ratio of largest to smallest, a log is almost a straight line


def robust_errors(fit: Fit, kind: str) -> Remedy:
    return Remedy(f"Use {kind} errors", fit.model.changed(standard_errors=kind))


def review(fit: Fit, rows: Indices) -> tuple[Remedy, ...]:
    positions = np.sort(fit.sample.positions()[rows])
    if not len(positions):
        return ()
    what = fit.data.row_name(positions[0]) if len(positions) == 1 else counted(len(positions), "row")
    return (Remedy(f"Review {what}", rows=positions),)


def squares(fit: Fit, predictors: Sequence[str]) -> tuple[Remedy, ...]:
    return tuple(
        Remedy(f"Add {power_label(name, 2)}", fit.model.changed(terms=[*fit.model.terms, (name, name)]))
        for name in predictors[:MOST_OF_A_KIND]
    )


def interactions(fit: Fit) -> tuple[Remedy, ...]:
    """Only while the products are few beside the rows."""
    if not 2 <= len(fit.model.predictors) <= MOST_CROSSED or fit.n < 2 * fit.rank**2:
        return ()
    crossed = with_two_way_terms(fit.model)
    return () if crossed == fit.model else (Remedy("Add the two-way interactions", crossed),)


def derived(data: Dataset, function: str, source: str | None) -> tuple[str, tuple[Edit, ...]]:
    """The name of a derived column, and the edit that makes it unless it is there already."""
    for column in data:
        if column.derivation and (column.derivation.function, column.derivation.source) == (function, source):
            return column.name, ()
    name = free_name(data, function, source)
    return name, (Derive(name, function, source),)


def logs(fit: Fit, responses: Sequence[str]) -> tuple[Remedy, ...]:
    """One step for all those of the responses that a log suits."""
    model, edits, names = fit.model, list[Edit](), []
    for name in responses:
        checkpoint("Looking for remedies")
        log, edit = derived(fit.data, "log", name)
        if log in model.used_columns or not _suits_a_log(fit, name):
            continue
        limits = dict(model.limits)
        if name in limits:
            low, high = (math.log(limit) if limit and limit > 0 else None for limit in limits[name])
            limits[log] = (low, high)
        model = substituted(model.changed(limits=limits), name, log)
        edits += edit
        names.append(name)
    return (Remedy(f"Take the log of {listed(names, MOST_OF_A_KIND)}", model, tuple(edits)),) if names else ()


def _suits_a_log(fit: Fit, name: str) -> bool:
    derivation, values = fit.data[name].derivation, fit.sample.values(name)
    if (derivation and derivation.function == "log") or not 0 < values.min() < values.max() / WIDE_RANGE:
        return False
    some = values[spread_out(fit.n)]
    return abs(_skewness(np.log(some))) < _skewness(some) + 0.25


def _skewness(values: Floats) -> float:
    standard = (values - values.mean()) / (values.std() or 1)
    return float(np.mean(standard * standard * standard))
