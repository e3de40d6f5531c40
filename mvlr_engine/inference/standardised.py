"""Effects in standard deviations."""

import math

import numpy as np

from mvlr_engine.dataset import NO_LEVEL
from mvlr_engine.fitting.design import TermBlock
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.algebra import ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats


def standardising_factors(fit: Fit) -> Floats:
    """sd(column)/sd(response), by which an effect is multiplied. Undefined for the intercept, or without one.

    A centred product has the product of its parts' deviations, as if they had been standardised first.
    """
    design, spreads = fit.design, np.sqrt(sum_of_squares(fit.r_factor[1:]))
    if not design.intercept:
        return np.full((design.width, fit.m), np.nan)
    unit = abs(fit.r_factor[0, 0]) * np.sqrt(1 - 1 / fit.n)
    for block in design.blocks:
        if block.centres and len(block.term) > 1:
            numbers = math.prod(_deviation(fit, name) ** power for name, power in block.powers.items())
            spreads[block.columns] = numbers * (_cell_spreads(fit, block) if block.levels else unit)
    spreads[0] = np.nan
    return ratio(spreads[:, None], np.sqrt(fit.total_squares()))


def _deviation(fit: Fit, name: str) -> float:
    values, roots = fit.sample.values(name), fit.sample.sqrt_weights()
    weights = np.where(np.isnan(values), 0, 1 if roots is None else roots**2)
    squares = np.nan_to_num(values - np.average(np.nan_to_num(values), weights=weights)) ** 2
    return float(np.sqrt(np.average(squares, weights=weights) * fit.n / max(fit.n - 1, 1)))


def _cell_spreads(fit: Fit, block: TermBlock) -> Floats:
    """The norm, about its mean, of the 0/1 column of each of a term's cells."""
    rows, roots = fit.sample.rows(), fit.sample.sqrt_weights()
    codes = [fit.design.factors[name].codes(rows) for name in block.levels]
    known = np.min(codes, axis=0) != NO_LEVEL
    shape = [len(fit.design.factors[name].levels) for name in block.levels]
    places = np.ravel_multi_index([each[known] for each in codes], shape)
    totals = np.bincount(places, None if roots is None else roots[known] ** 2, math.prod(shape))
    shares = (totals / totals.sum()).reshape(shape)[np.ix_(*block.levels.values())].ravel(order="F")
    return np.asarray(abs(fit.r_factor[0, 0]) * np.sqrt(shares * (1 - shares)))
