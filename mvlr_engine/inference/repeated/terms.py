"""The terms of a repeated-measures design. Each is L·B·M = 0, with L from the model and M contrasting the responses."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.errors.interface import MOST_RESTRICTIONS, JointTest, f_test
from mvlr_engine.inference.errors.sandwich import HC3
from mvlr_engine.inference.follow_ups.means import averaged_rows
from mvlr_engine.inference.linear_test import LinearHypothesis, added_by, linear_hypothesis
from mvlr_engine.inference.repeated.sphericity import Univariate, error_roots, is_of_full_rank, univariate
from mvlr_engine.inference.terms import term_hypotheses, term_labels
from mvlr_engine.model import Model
from mvlr_engine.preparation.remedy import Unavailable, setting
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached_per

CORRECTED = "Greenhouse-Geisser"
WIDER = 1.15  # the variance of the estimates, over what the classical errors take it to be


@dataclass(frozen=True, eq=False)
class RepeatedTerm:
    between: str
    """The label of one of the model's terms, or nothing."""
    within: tuple[str, ...]
    hypothesis: LinearHypothesis
    """Its M is orthonormal."""

    @property
    def label(self) -> str:
        return " × ".join(filter(None, [self.between, *self.within]))


def levels_of(model: Model, factor: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(model.within[factor]))


def membership(model: Model, factor: str) -> Floats:
    """Responses × levels, with 1 where the response has the level."""
    return np.array([[own == level for level in levels_of(model, factor)] for own in model.within[factor]], float)


def check_design(fit: Fit) -> None:
    if not fit.design.intercept:
        raise Unavailable("Repeated measures need an intercept.", setting("Fit an intercept", intercept=True))
    if clash := next((name for name in fit.model.within if name in fit.design.predictors), None):
        raise Unavailable(f"{clash} names both a predictor and a factor of the repeated measures. Rename one of them.")


@cached_per("within", "sum_of_squares")
def repeated_terms(fit: Fit) -> list[RepeatedTerm]:
    """The model's terms on the responses' mean; then each within-subject term, alone and times each of those."""
    check_design(fit)
    between = [("", _constant(fit)), *zip(term_labels(fit)[1:], term_hypotheses(fit)[1:], strict=True)]
    subsets = (each for size in range(3) for each in itertools.combinations(fit.model.within, size))
    return [
        RepeatedTerm(label, factors, _about(fit, hypothesis, contrasts))
        for factors, contrasts in ((each, _contrasts(fit.model, each)) for each in subsets)
        for label, hypothesis in between
        if label or factors
    ]


def _constant(fit: Fit) -> LinearHypothesis:
    """Under Type III it is the unweighted mean of the groups; otherwise the mean of all the subjects."""
    if fit.model.sum_of_squares != "III":
        return added_by(fit, slice(0, 1))
    at_zero = {name: np.zeros(1) for name in fit.design.predictors} if fit.model.test_at == "zero" else {}
    row = averaged_rows(fit, 1, {}, at_zero)
    return linear_hypothesis(fit, row[is_estimable(fit, row)])


def _contrasts(model: Model, factors: Sequence[str]) -> Floats:
    """Orthonormal, among the levels of these factors, and constant over any other."""
    columns = np.ones((len(model.responses), 1))
    for factor in factors:
        member = membership(model, factor)
        among_levels = np.linalg.qr(np.ones((member.shape[1], 1)), mode="complete").Q[:, 1:]
        columns = (columns[:, :, None] * (member @ among_levels)[:, None]).reshape(len(columns), -1)
    return np.asarray(columns / np.linalg.norm(columns, axis=0))


def _about(fit: Fit, hypothesis: LinearHypothesis, contrasts: Floats) -> LinearHypothesis:
    """Nothing is left to test where the contrasts have no error, as with the mean of shares that add up to 1."""
    has_error = np.linalg.norm(fit.sscp_factor @ contrasts) > 1e-9 * np.linalg.norm(fit.sscp_factor)
    return (hypothesis if has_error else hypothesis.last(0)).about(contrasts)


def multivariate_hypotheses(fit: Fit) -> list[LinearHypothesis]:
    """Empty where the subjects are too few, or one contrast follows exactly from the others."""
    every = (term.hypothesis for term in repeated_terms(fit))
    return [each if is_of_full_rank(error_roots(fit, each), each) else each.last(0) for each in every]


@cached_per("within", "sum_of_squares")
def univariate_tests(fit: Fit) -> list[Univariate]:
    return [univariate(fit, term.hypothesis) for term in repeated_terms(fit)]


@cached_per("within", "sum_of_squares", "standard_errors")
def repeated_tests(fit: Fit) -> list[JointTest]:
    """The one test of each term: Greenhouse and Geisser's with classical errors, or else the errors' own joint test.

    None assumes sphericity. In simulations Huynh and Feldt's was a little liberal, and Wilks' had less power.
    """
    if not (errors := errors_of(fit)).is_classical:
        return errors.joint_tests(fit, multivariate_hypotheses(fit))
    return [
        f_test(CORRECTED, each.f, each.df1 * each.gg_epsilon, each.df2 * each.gg_epsilon)
        if each.gg_epsilon > 0
        else f_test("F test", each.f, each.df1, each.df2)
        for each in univariate_tests(fit)
    ]


@cached_per("within", "sum_of_squares", "standard_errors", "confidence")
def fragile_terms(fit: Fit) -> list[RepeatedTerm]:
    """Those that are clear only if the spread is taken as equal, while it is wider in the rows that they rest on.

    A small group with a wide spread makes the classical tests liberal well before a check of spread can be sure.
    """
    errors, robust = errors_of(fit), HC3()
    if not (errors.is_classical and isinstance(fit, LeastSquares)):
        return []

    def is_fragile(hypothesis: LinearHypothesis) -> bool:
        if hypothesis.effects.size > MOST_RESTRICTIONS:
            return False
        ours, theirs = (each.covariance(fit, hypothesis).trace() for each in (errors, robust))
        return theirs * fit.df / fit.n > WIDER * ours and robust.joint_tests(fit, [hypothesis])[0].p >= fit.model.alpha

    tested = zip(repeated_terms(fit), repeated_tests(fit), strict=True)
    return [term for term, test in tested if test.p < fit.model.alpha and is_fragile(term.hypothesis)]
