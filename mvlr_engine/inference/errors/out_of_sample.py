"""The errors of partial least squares: how far off it was for rows that it had not seen. They test nothing."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.inference.errors.classical import Classical
from mvlr_engine.inference.errors.closed_form import ClosedForm
from mvlr_engine.inference.errors.interface import Errors, JointTest
from mvlr_engine.inference.linear_test import LinearHypothesis
from mvlr_engine.support.arrays import Floats

NO_TESTS = (
    "Partial least squares has no tests or p-values: its components are made to follow the responses, "
    "so the usual tests would find effects in noise."
)


class OutOfSample(Errors[PartialLeastSquares]):
    """Σ̂ is the whole error of a typical row. A point's share grows with 1 + h, its leverage among the scores."""

    name = "out-of-sample"
    bounds_the_mean = False

    def describe(self, fit: PartialLeastSquares) -> str:
        folds = fit.validation.folds
        return f"Errors are from cross-validation in {folds.count} folds, each time leaving out {folds.left_out}."

    def describe_tests(self, fit: PartialLeastSquares) -> str:
        return "no tests"

    def why_no_tests(self, fit: PartialLeastSquares) -> str:
        return NO_TESTS

    def variances(self, fit: PartialLeastSquares, directions: Floats) -> tuple[Floats, Floats]:
        variances, df = Classical().variances(fit, directions)
        return variances / _typical(fit), df

    def covariance(self, fit: PartialLeastSquares, hypothesis: LinearHypothesis) -> Floats:
        return Classical().covariance(fit, hypothesis) / _typical(fit)

    def new_spread(self, fit: PartialLeastSquares, directions: Floats) -> Floats:
        return np.asarray(super().new_spread(fit, directions) / np.sqrt(_typical(fit)))

    def closed_form(self, fit: PartialLeastSquares) -> ClosedForm:
        return ClosedForm(fit.sigma() / np.sqrt(_typical(fit)))

    def describe_new(self, fit: PartialLeastSquares) -> str:
        return "Every interval is a prediction interval (PI), for one new observation: the mean has none of its own."

    def _test_several(self, fit: PartialLeastSquares, hypotheses: Sequence[LinearHypothesis]) -> list[JointTest]:
        return [JointTest(withheld=NO_TESTS)] * len(hypotheses)


def _typical(fit: PartialLeastSquares) -> float:
    """1 + h, on average over the rows."""
    return 1 + fit.rank / fit.n
