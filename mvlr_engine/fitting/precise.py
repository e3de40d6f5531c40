"""Matrix products in more than double precision, on any platform and at the speed of BLAS.

Each factor is split into a head of few bits and a tail. The product of the heads has no rounding error at all
(Ozaki, Ogita, Oishi and Rump, 2012), and the products with a tail are small.
"""

import numpy as np

from mvlr_engine.support.arrays import Floats


def precise_product(left: Floats, right: Floats, splits: int = 1) -> tuple[Floats, Floats]:
    """`left @ right` as a rounded value and a remainder. Each split adds about 20 bits to a double's 53."""
    balance = _power_of_two_above(right, axis=1)
    return _split_product(left * balance.T, right / balance, splits)


def _split_product(left: Floats, right: Floats, splits: int) -> tuple[Floats, Floats]:
    bits = (52 - left.shape[1].bit_length()) // 2
    left_head, right_head = _head(left, 1, bits), _head(right, 0, bits)
    total: Floats = left_head @ right_head
    remainder: Floats = np.zeros(1)
    for a, b in ((left_head, right - right_head), (left - left_head, right)):
        part, rest = _split_product(a, b, splits - 1) if splits > 1 else (a @ b, np.zeros(1))
        total, lost = _two_sum(total, part)
        remainder = remainder + lost + rest
    return _two_sum(total, remainder)


def _head(values: Floats, axis: int, bits: int) -> Floats:
    """Adding and removing a large number rounds away all but the leading bits."""
    large = _power_of_two_above(values, axis) * 1.5 * 2.0 ** (52 - bits)
    head = values + large
    head -= large
    return head


def _power_of_two_above(values: Floats, axis: int) -> Floats:
    return np.asarray(np.ldexp(1.0, np.frexp(np.abs(values).max(axis, keepdims=True, initial=0))[1]))


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Knuth's sum and its exact rounding error."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)
