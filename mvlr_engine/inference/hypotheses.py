"""A user's own hypotheses: making them from words, and testing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import number_text
from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.fit import Fit, ratio
from mvlr_engine.inference.linear_test import Departure, departure
from mvlr_engine.model import Frozen, Hypothesis
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.notes import Refusal, listed


def no_effect(fit: Fit, predictors: Sequence[str]) -> Hypothesis:
    """Every coefficient that involves one of the predictors is 0, for all responses."""
    verb = "has" if len(predictors) == 1 else "have"
    name = f"{listed(predictors)} {verb} no effect on any response{_even_in_products(fit, predictors)}"
    return Hypothesis(name, _coefficients_of(fit, predictors))


def same_effect(fit: Fit, predictor: str, responses: Sequence[str]) -> Hypothesis:
    if len(responses) < 2:
        raise Refusal("Choose at least two responses to compare.")
    differences = tuple(Frozen({responses[0]: 1.0, other: -1.0}) for other in responses[1:])
    name = f"{predictor} has the same effect on {listed(responses)}{_even_in_products(fit, [predictor])}"
    return Hypothesis(name, _coefficients_of(fit, [predictor]), differences)


def equal_coefficients(first: str, second: str, responses: Sequence[str]) -> Hypothesis:
    if first == second:
        raise Refusal("Choose two different coefficients.")
    if not responses:
        raise Refusal("Choose at least one response.")
    name = f"{first} and {second} have equal coefficients for {listed(responses)}"
    return Hypothesis(name, (Frozen({first: 1.0, second: -1.0}),), tuple(Frozen({each: 1.0}) for each in responses))


def equals_value(coefficient: str, response: str, value: float) -> Hypothesis:
    name = f"The coefficient of {coefficient} for {response} is {number_text(value)}"
    return Hypothesis(name, (Frozen({coefficient: 1.0}),), (Frozen({response: 1.0}),), ((value,),))


def _even_in_products(fit: Fit, predictors: Sequence[str]) -> str:
    in_products = any(len(term) > 1 and not set(term).isdisjoint(predictors) for term in fit.model.terms)
    return ", interactions and powers included" if in_products else ""


def _coefficients_of(fit: Fit, predictors: Sequence[str]) -> tuple[Frozen[float], ...]:
    blocks = [block for block in fit.design.blocks if not set(block.term).isdisjoint(predictors)]
    rows = tuple(Frozen({name: 1.0}) for block in blocks for name in fit.design.names()[block.columns])
    if not rows:
        raise Refusal("Choose at least one predictor that has a coefficient.")
    return rows


@dataclass(frozen=True, eq=False)
class Posed:
    """A testable hypothesis, with M rescaled so that MᵀEM = I."""

    departure: Departure
    combinations: Floats


def pose(fit: Fit, hypothesis: Hypothesis) -> Posed:
    """Raises a Refusal that says why the hypothesis is not testable."""
    rows = _matrix(hypothesis.L, fit.design.names(), "coefficient")
    combinations = np.eye(fit.m) if hypothesis.M is None else _matrix(hypothesis.M, fit.responses, "response").T
    shape = len(rows), combinations.shape[1]
    if hypothesis.C is not None and [len(row) for row in hypothesis.C] != [shape[1]] * shape[0]:
        raise Refusal(f"C must be {shape[0]} × {shape[1]}: a row for each row of L and a column for each column of M.")
    if not is_estimable(fit, rows).all():
        raise Refusal("It involves coefficients of columns that repeat each other, which the data cannot separate.")
    if not _independent((rows @ fit.root).T):
        raise Refusal("A row of L is all zeros or follows from the other rows.")
    if not _independent(combinations * fit.triangle.spread[fit.design.width :, None]):
        raise Refusal("A column of M is all zeros or follows from the other columns.")
    errors = fit.error_root @ combinations
    if not _independent(errors, np.linalg.norm(fit.error_root, axis=0) @ np.abs(combinations)):
        raise Refusal("The responses that it combines have no error of their own left to test against.")
    whitener = np.linalg.inv(np.linalg.qr(errors, mode="r"))
    target = np.zeros(shape) if hypothesis.C is None else np.array(hypothesis.C)
    return Posed(departure(fit, rows, combinations @ whitener, target @ whitener), combinations @ whitener)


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
