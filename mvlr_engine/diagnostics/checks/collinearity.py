"""Whether predictors repeat each other so closely that their effects cannot be told apart."""

from collections import Counter
from functools import partial

import numpy as np

from mvlr_engine.diagnostics.checks.remedies import MOST_OF_A_KIND
from mvlr_engine.diagnostics.checks.verdicts import MOST_NAMED, Finding, Verdict
from mvlr_engine.fitting.aliasing import aliased_terms, null_space
from mvlr_engine.fitting.design import TermBlock
from mvlr_engine.fitting.estimators.pls import FEWEST_ROWS
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import effects
from mvlr_engine.inference.collinearity import generalised_vif
from mvlr_engine.preparation.follow import with_method
from mvlr_engine.preparation.remedy import Remedy, Unavailable, dropping_term
from mvlr_engine.support.notes import listed

NOTICEABLE, SERIOUS = 10**0.5, 10.0  # how many times wider intervals are: variance inflation factors of 10 and 100
NEEDED = 0.001
MANY = 5  # fewer are better dropped one by one, which keeps the tests
PLS = "If the aim is to predict, partial least squares (PLS) combines them into a few components."


def combining_predictors(fit: Fit) -> tuple[Remedy, ...]:
    """For a model with many numbers as predictors, and enough rows to cross-validate."""
    numbers = len(fit.design.predictors) - len(fit.design.factors)
    if numbers < MANY or fit.n < FEWEST_ROWS or fit.model.within or not fit.is_tested:
        return ()
    return (Remedy("Combine the predictors (PLS)", partial(with_method, method="pls")),)


def judge_collinearity(fit: Fit) -> Finding:
    blocks = fit.design.blocks
    if not fit.df and fit.rank < fit.design.width:
        if offer := combining_predictors(fit):
            return Finding(
                Verdict.PROBLEM, f"The predictors outnumber the rows, so they must repeat each other. {PLS}", offer
            )
        raise Unavailable("There are too few rows to tell whether predictors repeat each other.")
    if repeats := aliased_terms(fit):
        return _exact(fit, repeats)
    gvif, df = generalised_vif(fit)
    # A column overlaps with its own square or product, which does no harm.
    uses = Counter(name for block in blocks for name in set(block.term))
    alone = np.array([all(uses[name] == 1 for name in block.term) for block in blocks], bool)
    widening = np.where(alone & (df > 0), gvif ** (0.5 / np.maximum(df, 1)), 1)
    flagged = [blocks[i] for i in np.argsort(-widening, kind="stable") if widening[i] >= NOTICEABLE]
    if flagged:
        who = f"{_labels(flagged)} nearly {'follows' if len(flagged) == 1 else 'follow'} from"
        others, whose = ("the other predictors", "its") if len(flagged) == 1 else ("other predictors", "their")
        message = f"{who} {others}, which makes {whose} intervals up to {widening.max():,.0f} times as wide."
        serious = widening.max() >= SERIOUS and fit.design.intercept  # with none, a large mean alone inflates it
        verdict = Verdict.PROBLEM if serious else Verdict.CAUTION
        # To drop one that the data single out in spite of the overlap would bias all the others.
        p = effects(fit).p * fit.m
        needed = [block for block in flagged if (p[block.columns] < NEEDED).any()]
        if needed:
            message += (
                f" Keep {_labels(needed)}, whose {'effect is' if len(needed) == 1 else 'effects are'} clear even so."
            )
        drops = _drops(fit, [block for block in flagged if block not in needed])
        if len(flagged) >= MANY and (offer := combining_predictors(fit)):
            return Finding(verdict, f"{message} {PLS}", (*offer, *drops), pressing=True)
        return Finding(verdict, message, drops)
    if incomplete := [block for block in blocks if not fit.unaliased[block.columns].all()]:
        cause = "a combination of levels has no rows or repeats another term"
        return Finding(Verdict.CAUTION, f"Some coefficients of {_labels(incomplete)} are left out, because {cause}.")
    return Finding(Verdict.OK, "No predictor comes close to repeating the others.")


def _exact(fit: Fit, repeats: list[TermBlock]) -> Finding:
    first = repeats[0]
    combination = null_space(fit)[:, np.count_nonzero(~fit.unaliased[: first.columns.start])]
    sources = [block for block in fit.design.blocks if block is not first and combination[block.columns].any()]
    cause = f"repeats {_labels(sources)} exactly" if sources else "does not vary"
    more = f", as {'is' if len(repeats) == 2 else 'are'} {_labels(repeats[1:])}" if repeats[1:] else ""
    offer = combining_predictors(fit) if len(repeats) >= MANY else ()
    return Finding(Verdict.CAUTION, f"{first.label} {cause}, so it is left out{more}.", (*offer, *_drops(fit, repeats)))


def _labels(blocks: list[TermBlock]) -> str:
    return listed([block.label for block in blocks], MOST_NAMED)


def _drops(fit: Fit, blocks: list[TermBlock]) -> tuple[Remedy, ...]:
    if not fit.design.intercept and len(fit.design.blocks) == 1:
        return ()
    return tuple(dropping_term(block.term) for block in blocks[:MOST_OF_A_KIND])
