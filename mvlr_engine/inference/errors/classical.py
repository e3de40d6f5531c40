"""The textbook errors: independent rows with one covariance."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.errors.closed_form import ClosedForm
from mvlr_engine.inference.errors.interface import Errors, JointTest
from mvlr_engine.inference.linear_test import WILKS, LinearHypothesis, manova
from mvlr_engine.support.algebra import ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import f_tail


class Classical(Errors[Fit]):
    name = "classical"
    is_classical = True

    def describe(self, fit: Fit) -> str:
        return f"Classical standard errors; t on {fit.df:,} degrees of freedom."

    def describe_tests(self, fit: Fit) -> str:
        return "Wilks' Λ" if fit.m > 1 else "F tests"

    def variances(self, fit: Fit, directions: Floats) -> tuple[Floats, Floats]:
        """σ̂ⱼⱼ·L·V·Lᵀ, on ν."""
        return np.outer(sum_of_squares(directions.T), fit.covariance().diagonal()), np.array(float(fit.df))

    def covariance(self, fit: Fit, hypothesis: LinearHypothesis) -> Floats:
        """L·V·Lᵀ ⊗ MᵀΣ̂M."""
        responses = hypothesis.combined(hypothesis.combined(fit.covariance()).T)
        return np.kron(hypothesis.directions @ hypothesis.directions.T, responses)

    def closed_form(self, fit: Fit) -> ClosedForm:
        return ClosedForm(fit.sigma())

    def joint_tests(self, fit: Fit, hypotheses: Sequence[LinearHypothesis]) -> list[JointTest]:
        """Wilks' Λ with Rao's F, which holds for any number of restrictions."""
        found = manova(fit, hypotheses)
        rows = np.array([found.p, found.f, found.df1, found.df2, found.value])[..., WILKS].T.tolist()
        return [
            JointTest(p, "Wilks' Λ", f, df1, df2, wilks)
            if each.effects.shape[1] > 1
            else JointTest(p, "F test", f, df1, df2)
            for each, (p, f, df1, df2, wilks) in zip(hypotheses, rows, strict=True)
        ]

    _test_several = joint_tests

    def tests_by_response(self, fit: Fit, hypotheses: Sequence[LinearHypothesis]) -> Floats:
        """F = Hⱼⱼ/(q·σ̂ⱼⱼ)."""
        df = np.array([each.df for each in hypotheses], float)[:, None]
        f = ratio(np.array([sum_of_squares(each.effects) for each in hypotheses]), df * fit.covariance().diagonal())
        return np.array(np.broadcast_arrays(f, df, fit.df, f_tail(f, df, fit.df)))
