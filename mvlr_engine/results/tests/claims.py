"""Hypotheses made from words."""

from collections.abc import Sequence

from mvlr_engine.dataset import number_text
from mvlr_engine.model import Frozen, Hypothesis
from mvlr_engine.results.common.outline import Outline
from mvlr_engine.support.notes import Refusal, listed


def no_effect(outline: Outline, predictors: Sequence[str]) -> Hypothesis:
    """Every coefficient that involves one of the predictors is 0, for all responses."""
    verb = "has" if len(predictors) == 1 else "have"
    name = f"{listed(predictors)} {verb} no effect on any response{_even_in_products(outline, predictors)}"
    return Hypothesis(name, _coefficients_of(outline, predictors))


def same_effect(outline: Outline, predictor: str, responses: Sequence[str]) -> Hypothesis:
    if len(responses) < 2:
        raise Refusal("Choose at least two responses to compare.")
    differences = tuple(Frozen({responses[0]: 1.0, other: -1.0}) for other in responses[1:])
    name = f"{predictor} has the same effect on {listed(responses)}{_even_in_products(outline, [predictor])}"
    return Hypothesis(name, _coefficients_of(outline, [predictor]), differences)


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


def _even_in_products(outline: Outline, predictors: Sequence[str]) -> str:
    in_products = any(len(term) > 1 and not set(term).isdisjoint(predictors) for term in outline.slopes)
    return ", interactions and powers included" if in_products else ""


def _coefficients_of(outline: Outline, predictors: Sequence[str]) -> tuple[Frozen[float], ...]:
    terms = [term for term in outline.slopes if not set(term).isdisjoint(predictors)]
    rows = tuple(Frozen({name: 1.0}) for term in terms for name in outline.slopes[term])
    if not rows:
        raise Refusal("Choose at least one predictor that has a coefficient.")
    return rows
