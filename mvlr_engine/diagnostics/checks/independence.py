"""Whether the rows are independent."""

import numpy as np

from mvlr_engine.diagnostics.checks.remedies import robust_errors
from mvlr_engine.diagnostics.checks.time_terms import TREND, time_terms
from mvlr_engine.diagnostics.checks.verdicts import (
    Finding,
    Sign,
    Verdict,
    all_clear,
    allowed_for,
    distinct,
    named,
    weigh,
)
from mvlr_engine.diagnostics.statistics.outcome import normal_two_sided, require_residuals
from mvlr_engine.diagnostics.statistics.serial import serial_tests
from mvlr_engine.fitting.fit import Fit

NOTICEABLE, SERIOUS = 0.1, 0.25  # correlations: at lag 1 they can make standard errors 10% and 29% too small


def judge_independence(fit: Fit) -> Finding:
    require_residuals(fit)
    found, root_df = serial_tests(fit), np.sqrt(fit.df)
    own = found.autocorrelations - found.expected
    crossed = found.cross_correlations - found.expected[0] * fit.correlation()
    np.fill_diagonal(crossed, np.nan)
    signs = [
        Sign(found.durbin_watson.p, own[:, 0]),
        Sign(normal_two_sided(own[:, 1:] * root_df), own[:, 1:]),
        Sign(normal_two_sided(crossed * root_df), crossed),
    ]
    # With small groups in runs, as in a paired design, this test would only rediscover the design.
    if np.abs(found.expected[:4]).max() * root_df < 1:
        joint = found.breusch_godfrey
        signs.append(Sign(joint.p, np.sqrt(np.maximum(joint.statistic - 1, 0) * joint.df1 / (fit.n * fit.m))))
    weighing = weigh(signs, NOTICEABLE, SERIOUS)
    if weighing.verdict is Verdict.OK:
        return all_clear(fit, "dependence between neighbouring rows", weighing.detected)

    first, later, pairs = weighing.flagged[:3]
    later_responses, later_lags = np.divmod(later, own.shape[1] - 1)
    if len(first):
        r = found.autocorrelations[first[0], 0]
        habit = "follow on from" if own[first[0], 0] > 0 else "swing against"
        what = f"of {named(fit, first.tolist())} {habit} the row before ({_correlation(r, len(first))})"
    elif len(pairs):
        now, before = divmod(int(pairs[0]), fit.m)
        r = found.cross_correlations[now, before]
        what = f"of {fit.responses[now]} depend on those of {fit.responses[before]} a row before ({_correlation(r)})"
    elif len(later):
        responses, lag = distinct(later_responses), int(later_lags[0]) + 2
        r = found.autocorrelations[responses[0], lag - 1]
        what = f"of {named(fit, responses)} echo those {lag} rows before ({_correlation(r, len(responses))})"
    else:
        what = f"of {named(fit, range(fit.m))} can partly be foreseen from the rows before"
    order = f"In order of {fit.model.order_by}" if fit.model.order_by else "In the file's order"
    terms = time_terms(fit)
    drift = " and drift over time" if any(term.label.startswith(TREND) for term in terms) else ""
    statement = f"{order}, the residuals {what}{drift}"
    if fit.model.standard_errors == "HAC":
        return allowed_for(fit, statement, terms)
    message = f"{statement}, so p-values and intervals can mislead."
    return Finding(weighing.verdict, message, (*terms, robust_errors(fit, "HAC")))


def _correlation(r: float, among: int = 1) -> str:
    return f"correlation {'up to ' * (among > 1)}{r:.2f}".replace("-", "−")
