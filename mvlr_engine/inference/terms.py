"""The hypothesis behind the test of each term, under Type I, II or III sums of squares."""

import numpy as np

from mvlr_engine.fitting.aliasing import estimable_part
from mvlr_engine.fitting.design import Block, Design
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.linear_test import Departure, Statistics, added_by, departure, joint_tests
from mvlr_engine.model import Term
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached
from mvlr_engine.support.progress import checkpoint

WHOLE_MODEL = "(Model)"


def term_labels(fit: Fit) -> list[str]:
    """The whole model, then each term."""
    return [WHOLE_MODEL, *(block.label for block in fit.design.blocks)]


@cached
def term_departures(fit: Fit) -> list[Departure]:
    """In the order of `term_labels`."""
    design, kind = fit.design, fit.model.sum_of_squares
    departures = [added_by(fit, slice(int(design.intercept), fit.rank))]
    if kind == "I":
        ranks = np.append(0, fit.kept_columns.cumsum())
        return departures + [added_by(fit, slice(ranks[b.columns.start], ranks[b.columns.stop])) for b in design.blocks]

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
        departures.append(departure(fit, rows[possible]).last(gain_in_rank))
    return departures


@cached
def term_statistics(fit: Fit) -> Statistics:
    return joint_tests(fit, term_departures(fit))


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


def _cell_columns(design: Design, block: Block, blocks: dict[Term, Block]) -> Floats:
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
