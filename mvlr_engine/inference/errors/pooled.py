"""Errors pooled over imputations by Rubin's rules, from any kind that suits the completed data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mvlr_engine.fitting.estimators.multiple_imputation import Imputed
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.inference.errors.interface import Errors, JointTest
from mvlr_engine.inference.linear_test import LinearHypothesis, linear_hypothesis
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.notes import counted

TESTED = 15  # imputations, whose tests of one pooled estimate differ little


class Pooled(Errors[Imputed]):
    def __init__(self, each: Errors[LeastSquares]) -> None:
        self._each = each
        self.name, self.allows_for = "pooled" if each.is_classical else f"pooled {each.name}", each.allows_for

    def describe(self, fit: Imputed) -> str:
        cells = counted(sum(fit.blanks.values()), "missing value")
        pooling = f"Results are pooled by Rubin's rules over {len(fit.completed)} imputations of {cells}."
        return pooling if self._each.is_classical else f"{self._each.describe(fit.imputations()[0])} {pooling}"

    def describe_tests(self, fit: Imputed) -> str:
        return f"{self._each.describe_tests(fit.imputations()[0])}, discounted for the variation between imputations"

    def why_no_tests(self, fit: Imputed) -> str:
        return self._each.why_no_tests(fit.imputations()[0])

    def variances(self, fit: Imputed, directions: Floats) -> tuple[Floats, Floats]:
        """Ū + (1 + 1/M)·B, within and between the M imputations, with Barnard and Rubin's degrees of freedom."""
        fits, rows = fit.imputations(), directions @ fit.r_factor
        variances, dfs = zip(*(self._each.variances(each, rows @ each.r_inverse) for each in fits), strict=True)
        between = np.var([rows @ each.coefficients for each in fits], axis=0, ddof=1) * (1 + 1 / len(fits))
        total, complete = np.mean(variances, axis=0) + between, np.mean(dfs, axis=0)
        lost = np.nan_to_num(ratio(between, total))
        observed = (complete + 1) / (complete + 3) * complete * (1 - lost)
        return total, 1 / (lost**2 / (len(fits) - 1) + ratio(1.0, observed))

    def covariance(self, fit: Imputed, hypothesis: LinearHypothesis) -> Floats:
        fits, rows = fit.imputations(), hypothesis.directions @ fit.r_factor
        within = [self._each.covariance(each, replace(hypothesis, directions=rows @ each.r_inverse)) for each in fits]
        spread = _spread(fit, hypothesis).reshape(len(fits), -1)
        return np.asarray(np.mean(within, axis=0) + spread.T @ spread)

    def _test_several(self, fit: Imputed, hypotheses: Sequence[LinearHypothesis]) -> list[JointTest]:
        """The completed data's own test, of the pooled estimates over √(1 + r).

        r is the relative increase in variance, along each of its axes among the responses. A Wald test of the pooled
        covariance would bring back the faults of robust Wald tests. Of the imputations' tests the median is given.
        """
        fits, gaps = fit.imputations(), []
        for each in hypotheses:
            spread = _spread(fit, each).reshape(-1, each.effects.shape[1])
            within = self._each.covariance(fits[0], each).trace() / each.effects.shape[1]
            increases, axes = np.linalg.eigh(np.nan_to_num(ratio(spread.T @ spread, within)))
            gaps.append(each.effects @ (axes / np.sqrt(1 + increases)) @ axes.T)

        def posed(completed: LeastSquares, hypothesis: LinearHypothesis, gap: Floats) -> LinearHypothesis:
            rows = hypothesis.directions @ fit.r_factor
            target = hypothesis.combined((rows @ completed.coefficients).T).T - gap
            return linear_hypothesis(completed, rows, hypothesis.combinations, target)

        found = [
            self._each.joint_tests(each, list(map(partial(posed, each), hypotheses, gaps))) for each in fits[:TESTED]
        ]
        medians = (
            sorted(tests, key=lambda test: np.nan_to_num(test.p, nan=2))[len(tests) // 2]
            for tests in zip(*found, strict=True)
        )
        return [test._replace(method=test.method and f"{test.method}, pooled", wilks=np.nan) for test in medians]

    def new_spread(self, fit: Imputed, directions: Floats) -> Floats:
        rows = directions @ fit.r_factor
        spreads = [self._each.new_spread(each, rows @ each.r_inverse) for each in fit.imputations()]
        return np.asarray(np.sqrt(np.mean(np.square(spreads), axis=0)))

    def describe_new(self, fit: Imputed) -> str:
        return self._each.describe_new(fit.imputations()[0])


def _spread(fit: Imputed, hypothesis: LinearHypothesis) -> Floats:
    """Each imputation's L·B·M less their mean, scaled so that its cross-products are (1 + 1/M)·B."""
    count, rows = len(fit.completed), hypothesis.directions @ fit.r_factor
    gaps = np.array(
        [hypothesis.combined((rows @ (each.coefficients - fit.coefficients)).T).T for each in fit.completed]
    )
    return np.asarray(gaps * np.sqrt((1 + 1 / count) / (count - 1)))
