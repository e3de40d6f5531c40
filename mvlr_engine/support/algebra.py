"""Small pieces of matrix arithmetic that keep what is undefined, or exactly 0, so."""

import numpy as np

from mvlr_engine.support.arrays import Floats, Indices

EPSILON = float(np.finfo(float).eps)


def ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """A quotient that is undefined, not infinite, where the divisor is 0."""
    quotient: Floats = top / np.where(bottom == 0, np.nan, bottom)
    return quotient


def without_rounding(values: Floats, sizes: Floats) -> Floats:
    """Exactly 0 where a value is only the rounding error of numbers of the given size."""
    return np.where(np.abs(values) <= 8 * EPSILON * sizes, 0.0, values)


def cross_products(left: Floats, right: Floats) -> Floats:
    return without_rounding(left.T @ right, np.outer(np.sqrt(sum_of_squares(left)), np.sqrt(sum_of_squares(right))))


def sum_of_squares(matrix: Floats) -> Floats:
    """Of each column."""
    sums: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return sums


def group_sums(values: Floats, groups: Indices, count: int = 0) -> Floats:
    """Of each row of `values`, over the columns in each group."""
    return np.array([np.bincount(groups, row, count) for row in values])


def by_lag(values: Floats, lags: int) -> Floats:
    """A view of … × columns × (lags + rows) as … × (1 + lags) × columns × rows, by lag from 0."""
    (*sets, columns, length), (*outer, down, along) = values.shape, values.strides
    shape, strides = (*sets, lags + 1, columns, length - lags), (*outer, -along, down, along)
    return np.lib.stride_tricks.as_strided(values[..., lags:], shape, strides, writeable=False)
