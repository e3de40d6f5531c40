"""Other ways to write the same design: each is X·T for a small matrix T."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from mvlr_engine.fitting.design import Design
from mvlr_engine.support.arrays import Floats


def recoded_columns(design: Design, other: Design) -> Floats:
    """T such that X·T is `other`: the same terms with other centres or reference levels.

    So T·B is this design's coefficients, if B is the other's. Each (x − a)ᵏ is expanded in powers of x − b.
    """
    recoded, ours, theirs = np.eye(design.width), design.centres, other.centres
    for block in other.blocks:
        shifts = [ours.get(name, 0.0) - theirs.get(name, 0.0) for name in block.powers]
        columns = np.zeros([*map(len, block.levels.values()), design.width])
        for lower in itertools.product(*(range(power + 1) for power in block.powers.values())):
            parts = zip(block.powers.values(), lower, shifts, strict=True)
            if weight := math.prod(math.comb(power, kept) * shift ** (power - kept) for power, kept, shift in parts):
                cells = cell_columns(design, dict(zip(block.powers, lower, strict=True)), list(block.levels))
                columns += weight * cells[np.ix_(*block.levels.values())]
        recoded[:, block.columns] = columns.T.reshape(design.width, -1)
    return recoded


def sum_to_zero_columns(design: Design) -> Floats:
    """T such that X·T is the design with its factors coded to sum to zero, which Type III needs."""
    recoded = np.eye(design.width)
    for block in design.blocks:
        if not block.levels:
            continue
        cells = cell_columns(design, block.powers, list(block.levels))
        for axis, (name, levels) in enumerate(block.levels.items()):
            factor = design.factors[name]
            if len(levels) < len(factor.levels):
                cells = cells.take(levels, axis) - cells.take([factor.reference], axis)
        recoded[:, block.columns] = cells.T.reshape(design.width, -1)
    return recoded


def cell_columns(design: Design, powers: Mapping[str, int], factors: Sequence[str]) -> Floats:
    """A term's column for every cell, reference levels included, as a combination of the design's columns.

    The shape is one axis for each factor, then the design's width.
    """
    term = tuple(sorted([*factors, *(name for name, power in powers.items() for _ in range(power))]))
    if not term:
        return _constant_column(design)
    block = design.by_term()[term]
    names = list(block.levels)
    cells = np.zeros([*(len(design.factors[name].levels) for name in names), design.width])
    own = np.eye(block.columns.stop - block.columns.start, design.width, block.columns.start)
    cells[np.ix_(*block.levels.values())] = own.reshape([*map(len, block.levels.values()), design.width], order="F")
    for axis, name in enumerate(names):
        factor = design.factors[name]
        if len(block.levels[name]) < len(factor.levels):
            all_levels = cell_columns(design, powers, [other for other in names if other != name])
            by_level = np.moveaxis(cells, axis, 0)
            by_level[factor.reference] = all_levels - by_level[block.levels[name]].sum(axis=0)
    return cells.transpose([*map(names.index, factors), len(names)])


def _constant_column(design: Design) -> Floats:
    """The intercept or, without one, the sum of the first factor's columns."""
    factors = (block.columns for block in design.blocks if len(block.term) == 1 and block.levels)
    constant = np.zeros(design.width)
    constant[slice(1) if design.intercept else next(factors)] = 1
    return constant
