"""How the rows are shared out for cross-validation, so that a left-out row is as new as a future one."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.sample import Sample
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Refusal

USUAL_COUNT = 10


@dataclass(frozen=True, eq=False)
class Folds:
    of_rows: Indices
    """The fold of each of the sample's rows, from 0."""
    count: int
    left_out: str
    """Completes 'each time leaving out …'."""


def folds_of(sample: Sample) -> Folds:
    """Whole groups, stretches of time, or else every tenth row, which a sorted file does not put at a disadvantage."""
    model, groups = sample.model, sample.groups()
    if groups is not None:
        count = _count(model.folds, int(groups.max()) + 1, "groups")
        return Folds(groups % count, count, f"whole groups of {model.cluster_by}")
    count = _count(model.folds, sample.size, "rows")
    if model.folds or model.order_by or model.autoregressive or model.standard_errors == "HAC":
        of_rows = np.empty(sample.size, np.intp)
        for fold, rows in enumerate(np.array_split(np.arange(sample.size)[sample.in_time()], count)):
            of_rows[rows] = fold
        return Folds(of_rows, count, "a stretch of consecutive rows")
    return Folds(np.arange(sample.size) % count, count, "rows from all through the file")


def _count(wanted: int | None, available: int, what: str) -> int:
    if available < (wanted or 2):
        raise Refusal(f"Cross-validation in {wanted or 2} folds needs as many {what}, and this model has {available}.")
    return wanted or min(USUAL_COUNT, available)
