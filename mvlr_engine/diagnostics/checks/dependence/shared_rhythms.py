"""A drift or a season that a response shares with a predictor. Filtering hides it, and it passes for an effect."""

import numpy as np

from mvlr_engine.diagnostics.checks.dependence.missing_terms import SEASONAL, Candidate, seasons, trend
from mvlr_engine.diagnostics.checks.verdicts import FEW_DF, GRAVITY, Finding, Verdict, named
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.refit import fit_model
from mvlr_engine.inference.coefficients import effects, estimates
from mvlr_engine.inference.terms import gain
from mvlr_engine.preparation.edits import prepare
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.notes import Refusal

LEVEL = 0.02
SHIFT = 1.0  # standard errors
MOST_SEASONS_TRIED = 2


def judge_shared_rhythms(fit: Fit) -> Finding | None:
    candidates = [*filter(None, [trend(fit)]), *seasons(fit)[:MOST_SEASONS_TRIED]] if fit.df >= FEW_DF else []
    findings = [finding for candidate in candidates if (finding := _tried(fit, candidate))]
    return max(findings, key=lambda each: GRAVITY.index(each.verdict), default=None)


def _tried(fit: Fit, candidate: Candidate) -> Finding | None:
    """The model is fitted again with it. It counts if it is beyond chance and moves some slope."""
    remedy = candidate.remedy
    try:
        wider = fit_model(prepare(fit.data, remedy.edits), remedy.change(fit.model))
    except Refusal:
        return None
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
    return Finding(verdict, message, (remedy,), concern=f"{what} can pass for an effect", pressing=True)
