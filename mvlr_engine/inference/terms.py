"""The hypothesis behind the test of each term, under Type I, II or III sums of squares."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.fitting.aliasing import estimable_part
from mvlr_engine.fitting.design import TermBlock
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.recoding import recoded_columns, sum_to_zero_columns
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.errors.interface import JointTest
from mvlr_engine.inference.linear_test import LinearHypothesis, Manova, added_by, linear_hypothesis, manova
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached_per
from mvlr_engine.support.progress import checkpoint

WHOLE_MODEL = "(Model)"


def term_labels(fit: Fit) -> list[str]:
    """The whole model, then each term."""
    return [WHOLE_MODEL, *(block.label for block in fit.design.blocks)]


@cached_per("sum_of_squares")
def term_hypotheses(fit: Fit) -> list[LinearHypothesis]:
    """What each term adds to those that it is tested after, in the order of `term_labels`."""
    design, kind = fit.design, fit.model.sum_of_squares
    hypotheses = [whole_model(fit)]
    if kind == "I" and (sequence := design.for_sequence()) is not design:
        coefficients, blocks = recoded_columns(sequence, design), design.blocks
        return hypotheses + [gain(fit, coefficients, block, blocks[i:]) for i, block in enumerate(blocks, 1)]
    if kind == "I":
        ranks = np.append(0, fit.unaliased.cumsum())
        return hypotheses + [added_by(fit, slice(ranks[b.columns.start], ranks[b.columns.stop])) for b in design.blocks]

    recode = kind == "III" and design.factors
    coefficients = np.linalg.inv(sum_to_zero_columns(design)) if recode else np.eye(design.width)
    products = [block for block in design.blocks if len(set(block.term)) > 1] if kind == "II" else []
    for done, block in enumerate(design.blocks):
        checkpoint("Testing terms", done / len(design.blocks))
        # Type II tests a term in the model that lacks the terms which contain it.
        hypotheses.append(gain(fit, coefficients, block, [other for other in products if other.contains(block)]))
    return hypotheses


def gain(fit: Fit, coefficients: Floats, block: TermBlock, absent: Sequence[TermBlock]) -> LinearHypothesis:
    """What a term adds to the model that lacks some others. `coefficients` has a row of L for each column."""
    own = coefficients[block.columns]
    rows, possible = estimable_part(
        fit, np.vstack([*(coefficients[each.columns] for each in absent), own]) if absent else own
    )
    return linear_hypothesis(fit, rows[possible]).last(int(np.count_nonzero(possible[len(rows) - len(own) :])))


@cached_per("sum_of_squares")
def term_manova(fit: LeastSquares) -> Manova:
    """The four classical statistics, in the order of `term_labels`."""
    return manova(fit, term_hypotheses(fit))


def whole_model(fit: Fit) -> LinearHypothesis:
    """That every slope is 0."""
    return added_by(fit, slice(int(fit.design.intercept), fit.rank))


@cached_per("standard_errors")
def whole_model_test(fit: Fit) -> JointTest:
    """The test that the headline rests on."""
    return errors_of(fit).joint_tests(fit, [whole_model(fit)])[0]


@cached_per("sum_of_squares", "standard_errors")
def term_tests(fit: Fit) -> list[JointTest]:
    """The one test of each term under the fit's errors, in the order of `term_labels`."""
    terms = term_hypotheses(fit)[1:]
    return [whole_model_test(fit), *(errors_of(fit).joint_tests(fit, terms) if terms else ())]
