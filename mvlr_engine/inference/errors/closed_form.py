"""A prediction's uncertainty as a few matrices, from which a spreadsheet can work it out without the data."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from mvlr_engine.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class DfForm:
    """df = (z·trace)²/‖z·root‖², where z holds the products dₐ·d_b of a direction's entries, for a ≤ b."""

    trace: Floats
    root: Floats

    @classmethod
    def of(cls, trace: Floats, square: Floats) -> Self:
        """From a vector and a matrix over all k² products, in which each pair comes twice."""
        k = math.isqrt(len(trace))
        a, b = np.triu_indices(k)
        pairs = np.maximum(np.eye(k * k)[a * k + b], np.eye(k * k)[b * k + a])
        return cls(pairs @ trace, symmetric_root(pairs @ square @ pairs.T))


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """For a point's direction d = x·R⁻¹. A part that is None is as in the classical model."""

    scales: Floats
    """A new observation's spread, for each response."""
    trends: Floats | None = None
    """k × m. The spread is multiplied by the `relative_spread` of these."""
    roots: Floats | None = None
    """m × k × k. The variance of the mean is ‖d·root‖²."""
    df: DfForm | None = None


def symmetric_root(matrices: Floats) -> Floats:
    """L with L·Lᵀ = A, for an A that may be singular."""
    values, vectors = np.linalg.eigh(matrices)
    return np.asarray(vectors * np.sqrt(values.clip(0))[..., None, :])
