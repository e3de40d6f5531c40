"""Whether the model misses a curve."""

from dataclasses import replace

import numpy as np

from mvlr_engine.diagnostics.checks.remedies import interactions, logs, squares
from mvlr_engine.diagnostics.checks.verdicts import (
    MOST_NAMED,
    Finding,
    Sign,
    Verdict,
    all_clear,
    distinct,
    named,
    weigh,
)
from mvlr_engine.diagnostics.statistics.curvature import curvature_tests
from mvlr_engine.diagnostics.statistics.outcome import require_residuals
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.errors.units import unit_count
from mvlr_engine.support.distributions import f_tail
from mvlr_engine.support.notes import listed

NOTICEABLE, SERIOUS = 0.01, 0.1  # the share of the residual variation that a curve would explain
MOST_RECHECKED = 200


def judge_linearity(whole: Fit) -> Finding:
    fit = whole.checked()
    require_residuals(fit)
    found = curvature_tests(fit)
    f, df1, df2, share = map(np.asarray, (found.tests.statistic, found.tests.df1, found.tests.df2, found.tests.raw))
    if not df1.any():
        return Finding(Verdict.OK, "No predictor has values between which the model could miss a curve.")
    p = np.array(found.tests.p)
    signs = (Sign(p[0], share[0]), Sign(p[1:], share[1:]))
    weighing = weigh(signs, NOTICEABLE, SERIOUS)
    if weighing.verdict is not Verdict.OK:
        # Unequal spread, or the groups, can pass for a curve, so the suspects are tested again allowing for them.
        suspects = np.concatenate([weighing.flagged[0], fit.m + weighing.flagged[1]])[:MOST_RECHECKED]
        at = np.divmod(suspects, fit.m)
        p[at] = f_tail(f[at] / found.inflation(fit, *at), df1[at], np.minimum(df2[at], unit_count(fit) - 1))
        weighing = replace(weigh(signs, NOTICEABLE, SERIOUS), detected=False)
    if weighing.verdict is Verdict.OK:
        return all_clear(fit, "a curve that the model misses", weighing.detected)

    by_fitted, (places, by_predictor) = weighing.flagged[0], np.divmod(weighing.flagged[1], fit.m)
    predictors = [found.predictors[place] for place in distinct(places)]
    cause = listed(predictors, MOST_NAMED) if predictors else "the fitted values"
    missing = "a curve" if predictors else "a curve or an interaction"
    responses = named(fit, distinct(by_predictor if predictors else by_fitted))
    message = f"The residuals of {responses} bend with {cause}, so the model misses {missing}."
    # A log straightens a response that bends upwards.
    convex = [fit.responses[j] for j in by_fitted if found.slopes[0, j] > 0]
    return Finding(weighing.verdict, message, (*(squares(fit, predictors) or interactions(fit)), *logs(fit, convex)))
