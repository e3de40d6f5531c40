"""The report card: whether the results of a fit can be trusted, and what to do if not."""

from collections.abc import Callable
from dataclasses import dataclass

from mvlr_engine.diagnostics.checks.collinearity import judge_collinearity
from mvlr_engine.diagnostics.checks.equal_covariance import judge_equal_covariance
from mvlr_engine.diagnostics.checks.independence import judge_independence
from mvlr_engine.diagnostics.checks.linearity import judge_linearity
from mvlr_engine.diagnostics.checks.normality import judge_normality
from mvlr_engine.diagnostics.checks.sample_size import judge_sample_size
from mvlr_engine.diagnostics.checks.unusual import judge_unusual_rows
from mvlr_engine.diagnostics.checks.verdicts import Finding, Verdict
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.preparation.remedy import Remedy
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal, listed

__all__ = ["TITLES", "Check", "Verdict", "qualification", "report_card"]


@dataclass(frozen=True, eq=False)
class Check:
    id: str
    title: str
    verdict: Verdict
    message: str
    remedies: tuple[Remedy, ...]
    topic: str
    """Where its evidence is: a topic of the Residuals section, or “Collinearity” in the Coefficients section."""
    concern: str
    """The clause that qualifies the headline; empty if the check gives no cause to."""


@dataclass(frozen=True)
class _Question:
    id: str
    title: str
    topic: str
    concern: str
    judge: Callable[[Fit], Finding]

    def put_to(self, fit: Fit) -> Check:
        try:
            found = self.judge(fit)
        except Refusal as refusal:
            found = Finding(Verdict.NOT_CHECKED, str(refusal))
        fails = found.verdict in (Verdict.CAUTION, Verdict.PROBLEM) and not found.allowed_for
        concern = self.concern if fails else ""
        return Check(self.id, self.title, found.verdict, found.message, found.remedies, self.topic, concern)


_QUESTIONS = (
    _Question("independence", "Independence", "Independence", "the rows are not independent", judge_independence),
    _Question("normality", "Normality", "Normality", "the residuals are not normal", judge_normality),
    _Question("equal_covariance", "Equal spread", "Equal spread", "the spread is unequal", judge_equal_covariance),
    _Question("linearity", "Linearity", "Linearity", "the model misses a curve", judge_linearity),
    _Question("unusual_rows", "Unusual rows", "Unusual rows", "some rows are unusual", judge_unusual_rows),
    _Question("collinearity", "Collinearity", "Collinearity", "some predictors repeat others", judge_collinearity),
    _Question("sample_size", "Sample size", "Report card", "there are few rows", judge_sample_size),
)
TITLES = tuple(question.title for question in _QUESTIONS)


@cached
def report_card(fit: Fit) -> tuple[Check, ...]:
    return tuple(question.put_to(fit) for question in _QUESTIONS)


def qualification(fit: Fit) -> str:
    """The sentence that follows the headline when a check fails. Problems crowd out cautions."""
    for verdict, opening in (
        (Verdict.PROBLEM, "These results may mislead"),
        (Verdict.CAUTION, "Read this with care"),
    ):
        if concerns := [check.concern for check in report_card(fit) if check.concern and check.verdict is verdict]:
            return f"{opening}: {listed(concerns, len(concerns))}."
    return ""
