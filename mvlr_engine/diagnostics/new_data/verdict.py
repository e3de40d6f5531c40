"""Whether the model still holds, in a word and a sentence."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.diagnostics.card import report_card
from mvlr_engine.diagnostics.checks.dependence.missing_terms import trend
from mvlr_engine.diagnostics.checks.verdicts import GRAVITY, Finding, Verdict
from mvlr_engine.diagnostics.new_data import findings
from mvlr_engine.diagnostics.new_data.alarms import wild_rows
from mvlr_engine.diagnostics.new_data.scatter import independent_rows
from mvlr_engine.diagnostics.new_data.scoring import Scores, scores_of
from mvlr_engine.diagnostics.new_data.shifts import stretches_of
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.caching import cached_per
from mvlr_engine.support.notes import counted, listed

TITLES = {
    "bias": "Bias and drift",
    "spread": "Size of errors",
    "correlation": "Correlation",
    "alarms": "Alarms",
    "stuck": "Stuck readings",
    "inputs": "Inputs",
    "rows": "Rows",
    "baseline": "The fitted period",
}
FEWEST_ROWS, FEWEST_DF, MODEST_ROWS = 10, 5, 40
FEW_WILD = 0.03
SWOLLEN = 0.5


@dataclass(frozen=True, eq=False)
class Judgement:
    verdict: Verdict
    headline: str
    """Such as 'The model does not hold for june.csv.'"""
    reason: str
    findings: dict[str, Finding]
    """By the keys of TITLES."""


@cached_per("new_data", "confidence", "standard_errors", "within")
def judgement_of(fit: Fit) -> Judgement:
    """A few wild rows are told as such. They are kept out of the other questions, all of which they would trip."""
    scores = scores_of(fit)
    wild, rows = wild_rows(scores), np.delete(np.arange(len(scores.rows)), set_aside(scores))
    stretches, worth = stretches_of(scores, rows), independent_rows(fit, scores, rows)
    bias, biased = findings.judge_bias(fit, scores, stretches, wild)
    found = {"bias": bias, "spread": findings.judge_spread(scores, rows, worth, biased)}
    if len(scores.names) > 1:
        found["correlation"] = findings.judge_correlation(scores, rows, worth)
    found |= {
        "alarms": findings.judge_alarms(fit, scores, rows, worth, wild),
        "stuck": findings.judge_sensors(fit, scores, stretches),
        "inputs": findings.judge_inputs(fit, scores, wild),
        "rows": findings.judge_rows(fit, scores),
    }
    if doubt := _doubt_of_baseline(fit, scores):
        found["baseline"] = doubt
    return _summed_up(fit, scores, found)


def set_aside(scores: Scores) -> Indices:
    """The wild rows, if they are few."""
    wild, count = wild_rows(scores), len(scores.rows)
    return wild if len(wild) <= max(FEW_WILD * count, 1) and count >= FEWEST_ROWS else wild[:0]


def explained(fit: Fit, scores: Scores) -> Floats:
    """R² on the new rows: how much better the predictions are than each response's mean in the fitted rows."""
    means = np.array([fit.sample.observed(name).mean() for name in scores.names])
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(1 - np.sum(scores.errors**2, axis=0) / np.sum((scores.observed - means) ** 2, axis=0))


def _doubt_of_baseline(fit: Fit, scores: Scores) -> Finding | None:
    """New rows are judged by the fitted ones, so what is wrong with those can fake a fault or hide one."""
    card, doubts = {check.id: check for check in report_card(fit)}, {}
    is_swollen = fit.df >= MODEST_ROWS and scores.baseline.typical_size().min() < SWOLLEN
    if (check := card["unusual_rows"]).verdict is Verdict.PROBLEM or is_swollen:
        doubts["Wild rows among the fitted ones widen the limits, so a fault could pass unseen."] = check
    if (check := card["independence"]).verdict is Verdict.PROBLEM:
        doubts[f"In the fitted period {check.concern}, so this check is only rough."] = check
    elif check.pressing and check.remedies and (drift := trend(fit)) and check.remedies[0].label == drift.remedy.label:
        doubts["The fitted rows were already drifting, so a bias may be only that drift going on."] = check
    remedies = tuple(remedy for check in doubts.values() for remedy in check.remedies[:1])
    return Finding(Verdict.CAUTION, " ".join(doubts), remedies) if doubts else None


def _summed_up(fit: Fit, scores: Scores, found: dict[str, Finding]) -> Judgement:
    name = scores.rows.data.name
    verdict = max((each.verdict for each in found.values()), key=GRAVITY.index)

    def reasons(*verdicts: Verdict, keys: tuple[str, ...] = tuple(TITLES)) -> list[str]:
        return [each.concern or each.message for key, each in found.items() if each.verdict in verdicts and key in keys]

    odd_inputs = reasons(Verdict.CAUTION, keys=("inputs",))  # they may be the cause
    of_the_model = ("bias", "spread", "correlation", *(["alarms"] if found["alarms"].pressing else []))
    too_few = len(scores.rows) < FEWEST_ROWS or fit.df < FEWEST_DF
    if found["stuck"].verdict is Verdict.PROBLEM:
        headline, why = f"A reading in {name} seems stuck.", reasons(verdict, keys=("stuck",))
    elif verdict is Verdict.PROBLEM:
        headline, why = f"The model does not hold for {name}.", reasons(verdict)[:1] + odd_inputs
    elif why := reasons(Verdict.CAUTION, keys=of_the_model)[:1]:
        headline, why = f"The model may not hold for {name}.", why + odd_inputs
    elif (why := reasons(Verdict.NOT_CHECKED)[:1]) or too_few:
        few = counted(len(scores.rows), "new row") if len(scores.rows) < FEWEST_ROWS else counted(fit.n, "fitted row")
        headline = f"It is too soon to say whether the model holds for {name}."
        why = [*([f"With {few}, only a gross fault would show."] if too_few else why), *reasons(Verdict.CAUTION)[:1]]
        verdict = max(verdict, Verdict.NOT_CHECKED, key=GRAVITY.index)
    elif why := reasons(Verdict.CAUTION)[:1]:
        headline, why = f"The model may hold for {name}, but take care.", why + odd_inputs
    else:
        hedge = ", though with so few rows a modest fault could pass" * (min(len(scores.rows), fit.df) < MODEST_ROWS)
        headline, why = f"The model holds for {name}.", [f"Its errors there are as expected{hedge}."]
        useless = [each for each, r2 in zip(scores.names, explained(fit, scores), strict=True) if r2 <= 0]
        if useless and fit.design.blocks:
            why.append(f"But it predicts {listed(useless)} no better than the old average does.")
    rough = reasons(Verdict.CAUTION, keys=("baseline",))
    return Judgement(verdict, headline, " ".join(dict.fromkeys([*why, *rough])), found)
