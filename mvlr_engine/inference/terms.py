"""The hypothesis behind the test of each term, under Type I, II or III sums of squares."""

import numpy as np

from mvlr_engine.fitting.aliasing import estimable_part
from mvlr_engine.fitting.design import Design, TermBlock
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.errors.interface import JointTest
from mvlr_engine.inference.linear_test import LinearHypothesis, Manova, added_by, linear_hypothesis, manova
from mvlr_engine.model import Term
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
    if kind == "I":
        ranks = np.append(0, fit.unaliased.cumsum())
        return hypotheses + [added_by(fit, slice(ranks[b.columns.start], ranks[b.columns.stop])) for b in design.blocks]

    recode = kind == "III" and design.factors
    coefficients = np.linalg.inv(_sum_to_zero_columns(design)) if recode else np.eye(design.width)
    products = [block for block in design.blocks if len(set(block.term)) > 1] if kind == "II" else []
    for done, block in enumerate(design.blocks):
        checkpoint("Testing terms", done / len(design.blocks))
        # Type II tests a term in the model that lacks the terms which contain it.
        absent = [coefficients[other.columns] for other in products if other.contains(block)]
        own = coefficients[block.columns]
        rows, possible = estimable_part(fit, np.vstack([*absent, own]) if absent else own)
        gain_in_rank = int(np.count_nonzero(possible[len(rows) - len(own) :]))
        hypotheses.append(linear_hypothesis(fit, rows[possible]).last(gain_in_rank))
    return hypotheses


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


def _sum_to_zero_columns(design: Design) -> Floats:
    """T such that X·T is the design with its factors coded to sum to zero, which Type III needs."""
    recoded = np.eye(design.width)
    blocks = {tuple(sorted(block.term)): block for block in design.blocks}
    for block in design.blocks:
        if not block.levels:
            continue
        cells = _cell_columns(design, block, blocks)
        for axis, (name, levels) in enumerate(block.levels.items()):
            factor = design.factors[name]
            if len(levels) < len(factor.levels):
                cells = cells.take(levels, axis) - cells.take([factor.reference], axis)
        recoded[:, block.columns] = cells.T.reshape(design.width, -1)
    return recoded


def _cell_columns(design: Design, block: TermBlock, blocks: dict[Term, TermBlock]) -> Floats:
    """The term's column for every cell, reference levels included, as a combination of the design's columns.

    The shape is one axis for each factor, then the design's width.
    """
    names = list(block.levels)
    cells = np.zeros([*(len(design.factors[name].levels) for name in names), design.width])
    own = np.eye(block.columns.stop - block.columns.start, design.width, block.columns.start)
    cells[np.ix_(*block.levels.values())] = own.reshape([*map(len, block.levels.values()), design.width], order="F")
    for axis, name in enumerate(names):
        factor = design.factors[name]
        if len(block.levels[name]) == len(factor.levels):
            continue
        if rest := tuple(sorted(other for other in block.term if other != name)):
            order = [list(blocks[rest].levels).index(other) for other in names if other != name]
            all_levels = _cell_columns(design, blocks[rest], blocks).transpose([*order, len(order)])
        else:
            all_levels = _constant_column(design)
        by_level = np.moveaxis(cells, axis, 0)
        by_level[factor.reference] = all_levels - by_level[block.levels[name]].sum(axis=0)
    return cells


def _constant_column(design: Design) -> Floats:
    """The intercept or, without one, the sum of the first factor's columns."""
    first_factor = next(block for block in design.blocks if len(block.term) == 1 and block.levels)
    constant = np.zeros(design.width)
    constant[slice(1) if design.intercept else first_factor.columns] = 1
    return constant
