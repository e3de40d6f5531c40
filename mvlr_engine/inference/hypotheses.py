"""A user's own hypothesis as matrices, if it can be tested."""

from collections.abc import Mapping, Sequence

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.design import Design
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.recoding import recoded_columns
from mvlr_engine.inference.linear_test import LinearHypothesis, linear_hypothesis
from mvlr_engine.model import Hypothesis
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.notes import Refusal


def pose(fit: Fit, hypothesis: Hypothesis) -> LinearHypothesis:
    """Raises a Refusal that says why the hypothesis is not testable."""
    written = written_for(fit.design, hypothesis)
    rows = _matrix(hypothesis.L, written.names(), "coefficient")
    if written is not fit.design:
        rows = rows @ recoded_columns(written, fit.design)
    combinations = np.eye(fit.m) if hypothesis.M is None else _matrix(hypothesis.M, fit.responses, "response").T
    shape = len(rows), combinations.shape[1]
    if hypothesis.C is not None and [len(row) for row in hypothesis.C] != [shape[1]] * shape[0]:
        raise Refusal(f"C must be {shape[0]} × {shape[1]}: a row for each row of L and a column for each column of M.")
    if not is_estimable(fit, rows).all():
        raise Refusal("It involves coefficients of columns that repeat each other, which the data cannot separate.")
    if not _independent((rows @ fit.r_inverse).T):
        raise Refusal("A row of L is all zeros or follows from the other rows.")
    if not _independent(combinations * fit.cholesky.spread[fit.design.width :, None]):
        raise Refusal("A column of M is all zeros or follows from the other columns.")
    errors = fit.sscp_factor @ combinations
    if not _independent(errors, np.linalg.norm(fit.sscp_factor, axis=0) @ np.abs(combinations)):
        raise Refusal("The responses that it combines have no error of their own left to test against.")

    target = np.zeros(shape) if hypothesis.C is None else np.array(hypothesis.C)
    return linear_hypothesis(fit, rows, combinations, target)


def written_for(design: Design, hypothesis: Hypothesis) -> Design:
    """The design whose coefficients the hypothesis names."""
    if other_references(design, hypothesis):
        design = design.with_references(hypothesis.reference_levels)
    return design.centred_on({}) if design.centres and not hypothesis.at_means else design


def other_references(design: Design, hypothesis: Hypothesis) -> dict[str, str]:
    """Those of its reference levels that are not the design's."""
    return {
        name: level
        for name, level in hypothesis.reference_levels.items()
        if (factor := design.factors.get(name)) and factor.levels[factor.reference] != level
    }


def _matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str], noun: str) -> Floats:
    place = {name: j for j, name in enumerate(names)}
    matrix = np.zeros((len(rows), len(names)))
    for i, row in enumerate(rows):
        for name, weight in row.items():
            if name not in place:
                raise Refusal(f"The model has no {noun} named “{name}”.")
            matrix[i, place[name]] = weight
    return matrix


def _independent(columns: Floats, sizes: Floats | None = None) -> bool:
    """Whether no column follows from the others, each judged against its own size."""
    scaled = np.nan_to_num(ratio(columns, np.linalg.norm(columns, axis=0) if sizes is None else sizes))
    return len(scaled) >= scaled.shape[1] and bool(np.linalg.svd(scaled, compute_uv=False)[-1] > 1e-12)
