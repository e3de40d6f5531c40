"""How the rows are shared out for cross-validation, so that a left-out row is as new as a future one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mvlr_engine.fitting.sample import Sample
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Refusal

USUAL_COUNT = 10
SMALL_DESIGN = 50  # rows. Its runs may be numbered, but it cannot spare several neighbouring ones at once
SEED = 0


class Likeness(NamedTuple):
    """How rows were found to resemble each other, though the model does not say so."""

    grouped_by: str | None = None
    in_time: bool = False


AS_DECLARED = Likeness()


@dataclass(frozen=True, eq=False)
class Folds:
    of_rows: Indices
    """The fold of each of the sample's rows, from 0."""
    count: int
    left_out: str
    """Completes 'each time leaving out …'."""


def rows_stand_alone(sample: Sample, found: Likeness = AS_DECLARED) -> bool:
    """Whether a row may be left out while its neighbours stay in."""
    model = sample.model
    in_time = model.autoregressive or model.standard_errors == "HAC" or (model.order_by and sample.size > SMALL_DESIGN)
    return not (model.folds or model.cluster_by or in_time or any(found))


def folds_of(sample: Sample, found: Likeness = AS_DECLARED, usual: int = USUAL_COUNT) -> Folds:
    """Whole groups, stretches of time, or else one row in every few, which suits a sorted file."""
    model = sample.model
    if rows_stand_alone(sample, found):
        count = _count(None, usual, sample.size, "rows")
        # Taken strictly in turn, the rows of a fold could all fall on one level of a factor that cycles.
        rounds = np.tile(np.arange(count), (-(-sample.size // count), 1))
        of_rows = np.random.default_rng(SEED).permuted(rounds, axis=1).ravel()[: sample.size]
        return Folds(of_rows, count, "one row" if count == sample.size else "rows from all through the file")
    if by := found.grouped_by or model.cluster_by:
        _, firsts, groups = np.unique(sample.values(by), return_index=True, return_inverse=True)
        count, places = _count(model.folds, usual, len(firsts), "groups"), firsts.argsort().argsort()
        of_groups = _consecutive(len(firsts), count)[places] if model.folds or found.in_time else places % count
        return Folds(of_groups[groups], count, "whole groups" if found.grouped_by else f"whole groups of {by}")
    count, of_rows = _count(model.folds, usual, sample.size, "rows"), np.empty(sample.size, np.intp)
    of_rows[sample.in_time()] = _consecutive(sample.size, count)
    return Folds(of_rows, count, "a stretch of consecutive rows")


def _consecutive(size: int, count: int) -> Indices:
    """The first parts are the longer ones."""
    return np.repeat(np.arange(count), size // count + (np.arange(count) < size % count))


def _count(wanted: int | None, usual: int, available: int, what: str) -> int:
    if available < (wanted or 2):
        raise Refusal(f"Cross-validation in {wanted or 2} folds needs as many {what}, and this model has {available}.")
    return wanted or min(usual, available)
