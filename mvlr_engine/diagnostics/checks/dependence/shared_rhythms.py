"""Drifts and seasons, which filtering hides. Shared with a predictor, they pass for an effect."""

import numpy as np

from mvlr_engine.diagnostics.checks.dependence.missing_terms import SEASONAL, Candidate, seasons, trend
from mvlr_engine.diagnostics.checks.verdicts import FEW_DF, GRAVITY, Finding, Verdict, named
from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.refit import fit_model
from mvlr_engine.formatting import roughly
from mvlr_engine.inference.coefficients import effects, estimates
from mvlr_engine.inference.terms import gain
from mvlr_engine.preparation.edits import prepare
from mvlr_engine.preparation.remedy import Remedy
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.notes import Refusal

LEVEL = 0.02
SHIFT = 1.0  # standard errors
MOST_SEASONS_TRIED = 2
DRIFT_LEVEL, DRIFT = 0.002, 1.0  # from the first row to the last, in standard deviations of the unfiltered errors


def judge_shared_rhythms(fit: Fit) -> Finding | None:
    candidates = [*filter(None, [trend(fit)]), *seasons(fit)[:MOST_SEASONS_TRIED]] if fit.df >= FEW_DF else []
    findings = [finding for candidate in candidates if (finding := _tried(fit, candidate))]
    return max(findings, key=lambda each: GRAVITY.index(each.verdict), default=None)


def _tried(fit: Fit, candidate: Candidate) -> Finding | None:
    """The model is fitted again with it."""
    remedy = candidate.remedy
    try:
        wider = fit_model(prepare(fit.data, remedy.edits), remedy.change(fit.model))
    except Refusal:
        return None
    return _shared(fit, wider, candidate) or (None if candidate.cause == SEASONAL else _own_drift(fit, wider, remedy))


def _own_drift(fit: Fit, wider: Fit, remedy: Remedy) -> Finding | None:
    """The slopes survive it, but later rows would all seem to be off, and predictions for them would be."""
    assert isinstance(wider, Autoregressive)
    block = next(each for each in wider.design.blocks if each.term not in fit.model.terms)
    found, j = effects(wider), block.columns.start
    change = wider.coefficients[j] * np.ptp(wider.sample.values(block.term[0]))
    size = np.abs(ratio(change, wider.filter.ordinary.sigma()))
    flagged = np.flatnonzero((found.p[j] * fit.m < DRIFT_LEVEL) & (size >= DRIFT))
    if not len(flagged):
        return None
    most = flagged[size[flagged].argmax()]
    how = f"{'rises' if change[most] > 0 else 'falls'} by about {roughly(abs(change[most]))}"
    message = (
        f"Beyond what the predictors explain, {fit.responses[most]} {how} from the first row to the last. "
        "The model lacks that drift, so predictions for later rows will be off."
    )
    concern = f"{named(fit, flagged.tolist())} {'drifts' if len(flagged) == 1 else 'drift'} over time"
    return Finding(Verdict.CAUTION, message, (remedy,), concern=concern, pressing=True)


def _shared(fit: Fit, wider: Fit, candidate: Candidate) -> Finding | None:
    """It counts if it is beyond chance and moves some slope."""
    ours, theirs = fit.design.names(), {name: j for j, name in enumerate(wider.design.names())}
    slopes = [j for j in range(fit.design.intercept, len(ours)) if ours[j] in theirs]
    places = [theirs[ours[j]] for j in slopes]
    shift = np.abs(ratio(wider.coefficients[places] - fit.coefficients[slopes], effects(fit).std_error[slopes]))
    added = next(block for block in wider.design.blocks if wider.design.names()[block.columns.start] not in ours)
    hypothesis = gain(wider, np.eye(wider.design.width), added, ())
    if not slopes or not hypothesis.df:
        return None
    # Of a season's many columns, only the combination that resembles a predictor can bias it, so that is tested.
    likeness = wider.r_inverse[places] @ hypothesis.directions.T
    found = estimates(wider, likeness @ hypothesis.effects, likeness @ hypothesis.directions)
    p = np.where((shift >= SHIFT) & (found.p >= 0), found.p, 1).min(axis=0)
    p *= fit.m * min(len(slopes), hypothesis.df) / LEVEL
    if not len(flagged := np.flatnonzero(p < 1)):
        return None
    verdict = Verdict.PROBLEM if (p[flagged] < 0.25).any() else Verdict.CAUTION
    seasonal = candidate.cause == SEASONAL
    how, what = (
        ("follow the same seasons", "a season") if seasonal else ("drift together over time", "a drift over time")
    )
    message = f"{named(fit, flagged.tolist())} and the predictors {how}, which can pass for an effect."
    return Finding(verdict, message, (candidate.remedy,), concern=f"{what} can pass for an effect", pressing=True)
