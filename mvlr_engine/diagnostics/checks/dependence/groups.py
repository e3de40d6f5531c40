"""Whether the rows come in groups that the model takes no account of."""

from collections.abc import Callable

import numpy as np

from mvlr_engine.diagnostics.checks.long_data import with_repeated_measures
from mvlr_engine.diagnostics.checks.remedies import adding_category, grouping_by
from mvlr_engine.diagnostics.checks.verdicts import Finding, Verdict, correlation_text, named
from mvlr_engine.diagnostics.statistics.dependence.grouping import SPARE_DF, Grouping, groupings
from mvlr_engine.fitting.design import MOST_LEVELS
from mvlr_engine.fitting.fit import LeastSquares

# The chances of a false caution. Columns that hold a predictor constant are few and suspect, so they get their own.
SUSPECT_LEVEL, OTHER_LEVEL = 0.03, 0.01
NOTICEABLE, SERIOUS = 0.1, 0.25  # the correlation between two rows of a group
NOTICEABLE_EFFECT, SERIOUS_EFFECT = 1.2, 1.5  # on the variance of an estimate
MANY = 8  # fewer groups are better fitted as a term than allowed for in the errors


def judge_groups(fit: LeastSquares, passing_over: Callable[[Grouping], bool]) -> tuple[Grouping, Finding] | None:
    """The column that matters most, if any does."""
    every = groupings(fit)
    found = [(each, finding) for each in every if (finding := _judge(fit, each, every)) and not passing_over(each)]

    def weight(pair: tuple[Grouping, Finding]) -> tuple[bool, bool, bool, float]:
        grouping, finding = pair
        effect = float(np.nanmax(grouping.design_effect + grouping.correlation))
        return finding.verdict is Verdict.PROBLEM, not finding.allowed_for, grouping.groups >= MANY, effect

    return max(found, key=weight, default=None)


def _judge(fit: LeastSquares, grouping: Grouping, every: list[Grouping]) -> Finding | None:
    name, suspect = grouping.column, grouping.holds_a_predictor
    rivals = sum(each.holds_a_predictor == suspect for each in every)
    p = np.asarray(grouping.test.p) * fit.m * rivals / (SUSPECT_LEVEL if suspect else OTHER_LEVEL)
    sways = grouping.design_effect >= NOTICEABLE_EFFECT
    flagged = np.flatnonzero((p < 1) & (sways | (grouping.correlation >= NOTICEABLE)))
    if not len(flagged):
        return None
    flagged = flagged[np.argsort(-grouping.correlation[flagged])]
    responses, many = named(fit, flagged.tolist()), grouping.groups >= MANY
    can_add = not suspect and grouping.groups <= MOST_LEVELS and fit.df - grouping.groups >= SPARE_DF + fit.m
    terms = adding_category(fit, name) if can_add else ()
    if not (many or suspect):
        message = f"The residuals of {responses} differ by {name}, which the model does not use."
        if sways[flagged].any():
            message += " It goes with the predictors too, so their effects may really be its."
        return Finding(
            Verdict.CAUTION, message, terms, not sways[flagged].any(), concern=f"the model leaves out {name}"
        )
    serious = (p < 0.1) & ((grouping.design_effect >= SERIOUS_EFFECT) | (grouping.correlation >= SERIOUS))
    size = correlation_text(grouping.correlation[flagged[0]], len(flagged))
    message = (
        f"Rows with the same {name} have similar residuals of {responses} ({size}), so they are not independent, "
        "and p-values and intervals can mislead."
    )
    remedies = (grouping_by(name), *terms) if fit.model.cluster_by is None or not terms else (*terms, grouping_by(name))
    remedies = with_repeated_measures(fit, name, remedies) if many else remedies
    verdict = Verdict.PROBLEM if serious.any() else Verdict.CAUTION
    return Finding(
        verdict, message, remedies, concern=f"rows with the same {name} are alike", pressing=True, fakes_others=True
    )
