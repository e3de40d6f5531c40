"""Reducing a tall matrix to a small triangular factor, and deciding its rank.

Cross-products and Cholesky are the fastest route, but lose digits in a column that nearly repeats earlier ones.
So each such weak column is replaced by what remains of it once the earlier ones are subtracted in extended precision,
and the cross-products are taken again. Well-conditioned data need one pass, and the worst need a few.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.fitting.precise import precise_product
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.blocks import totals
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint

ALIASED_SPREAD = 1e-10  # of a column's norm about its mean
ALIASED_SIZE = 1e-14  # of its plain norm
# Growth is the factor by which a column magnifies the rounding errors of the cross-products.
SMALL_JOB_CELLS = 200_000
SMALL_JOB_GROWTH = 1e2
LARGE_JOB_GROWTH = 1e4
UNRELIABLE_GROWTH = 1e10
MOST_PASSES = 12


@dataclass(frozen=True, eq=False)
class TallMatrix:
    """A tall matrix A. `block` returns a new array of Aᵀ for some rows; with `intercept`, A starts with ones."""

    rows: int
    width: int
    block: Callable[[Rows], Floats]
    intercept: bool
    sqrt_weights: Floats | None = None

    @property
    def is_small(self) -> bool:
        return self.rows * self.width <= SMALL_JOB_CELLS


@dataclass(frozen=True, eq=False)
class Basis:
    """The change from A to the better conditioned A·T, where T is upper triangular with a unit diagonal."""

    matrix: Floats
    shift: Floats
    replaced: Indices
    """The columns that are more than shifted."""

    def undone(self, transformed: Floats) -> Floats:
        """`transformed`·T⁻¹. Where columns are only shifted, T⁻¹ is known without inverting."""
        if len(self.replaced):
            used, undone = transformed.any(axis=1), np.zeros_like(transformed)
            undone[used] = np.linalg.solve(self.matrix.T, transformed[used].T).T
            return undone
        return transformed + np.outer(transformed[:, 0], self.shift)

    def apply(self, block: Floats) -> Floats:
        """Transform a block of Aᵀ in place."""
        remains = precise_product(self.matrix.T[self.replaced], block)[0] if len(self.replaced) else None
        block -= self.shift[:, None]
        if remains is not None:
            block[self.replaced] = remains
        return block


@dataclass(frozen=True, eq=False)
class Cholesky:
    """√W·A·T = Q·upper, with Q orthonormal. Aliased columns have zero rows in `upper` and `inverse`."""

    basis: Basis
    upper: Floats
    inverse: Floats
    unaliased: Mask
    spread: Floats
    """Each column's norm about its mean; its plain norm if it is the ones, or if there are none."""
    tolerance: Floats
    """The norm under which what remains of a column counts as nothing."""

    def dependence(self, columns: Indices) -> Floats:
        """For each dropped column, the combination of A's columns that vanishes."""
        matrix = self.basis.matrix
        return matrix[:, columns] - matrix @ (self.inverse @ self.upper[:, columns])


def factorise(tall: TallMatrix, aliased_spread: float = ALIASED_SPREAD, stage: str = "Fitting") -> Cholesky:
    """Columns are taken from left to right, so of two that repeat each other the later one is dropped."""
    with np.errstate(over="ignore", invalid="ignore"):
        basis = _centring(tall)
    products = _cross_products(tall, basis, stage)
    spread, size = _norms(products, basis.shift, tall.intercept)
    tolerance = np.maximum(aliased_spread * spread, ALIASED_SIZE * size)
    allowed = SMALL_JOB_GROWTH if tall.is_small else LARGE_JOB_GROWTH
    for passes in range(1, MOST_PASSES + 1):
        step = _cholesky(products, tolerance)
        better = _improved(basis, step, step.growth > allowed)
        if better is None or passes == MOST_PASSES:
            break
        basis = better
        products = _cross_products(tall, basis, stage)
    return Cholesky(basis, step.upper, step.inverse, step.unaliased, spread, tolerance)


def _centring(tall: TallMatrix) -> Basis:
    """A rough mean will do: the column of ones takes up the rest exactly."""
    matrix, shift = np.eye(tall.width), np.zeros(tall.width)
    if tall.intercept:
        some = tall.block(slice(0, tall.rows, max(1, tall.rows // 101) | 1))
        shift[1:] = some[1:].sum(axis=1) / some.shape[1]
        matrix[0] -= shift
    return Basis(matrix, shift, np.empty(0, np.intp))


def _cross_products(tall: TallMatrix, basis: Basis, stage: str) -> Floats:
    def of_block(span: slice) -> list[Floats]:
        with np.errstate(over="ignore", invalid="ignore"):
            block = basis.apply(tall.block(span))
            if tall.sqrt_weights is not None:
                block *= tall.sqrt_weights[span]
            products = np.dot(block, block.T)  # unlike @, it lets other threads run however small the result
            if not products.trace() < 1e300:
                raise Refusal("Some numbers in this model are too large to square. Rescale them, or lower a power.")
        return [products]

    return totals(of_block, tall.rows, tall.width, stage)[0]


def _norms(products: Floats, shift: Floats, intercept: bool) -> tuple[Floats, Floats]:
    """Of each column, about its mean and about 0."""
    offset = products[0] / np.sqrt(products[0, 0]) if intercept else np.zeros(len(products))
    offset[0] = 0
    spread = np.sqrt(np.maximum(products.diagonal() - offset**2, 0))
    return spread, np.hypot(spread, offset + shift * np.sqrt(products[0, 0]))


@dataclass(frozen=True, eq=False)
class _Attempt:
    upper: Floats
    inverse: Floats
    unaliased: Mask
    aliased: Mask
    """A column that is neither aliased nor clear of it is too weak to judge in this pass."""
    growth: Floats


def _cholesky(products: Floats, tolerance: Floats) -> _Attempt:
    norms = np.sqrt(products.diagonal())
    scale = np.where(norms > 0, norms, 1.0)
    unit = products / scale / scale[:, None]
    step = _all_columns(unit, tolerance / scale) or _column_by_column(unit, tolerance / scale)
    return replace(step, upper=step.upper * scale, inverse=step.inverse / scale[:, None])


def _all_columns(unit: Floats, tolerance: Floats) -> _Attempt | None:
    """LAPACK's factor, if no column has to be skipped."""
    try:
        upper = np.linalg.cholesky(unit, upper=True)
    except np.linalg.LinAlgError:
        return None
    if (upper.diagonal() <= np.maximum(tolerance, UNRELIABLE_GROWTH**-0.5)).any():
        return None
    inverse = np.linalg.inv(upper)
    growth = np.einsum("ij,ij->j", inverse, inverse)
    unaliased = np.ones(len(unit), bool)
    return _Attempt(upper, inverse, unaliased, ~unaliased, growth) if growth.max() < UNRELIABLE_GROWTH else None


def _column_by_column(unit: Floats, tolerance: Floats) -> _Attempt:
    """It works only on the columns kept so far, which are few when the rows are."""
    width, kept = len(unit), np.empty(0, np.intp)
    upper, inverse, of_kept = np.zeros((3, width, width))
    unaliased, aliased, growth = np.zeros(width, bool), np.zeros(width, bool), np.zeros(width)
    for j in range(width):
        checkpoint("Finding repeated columns", j / width)
        k = len(kept)
        upper[kept, j] = along = unit[kept, j] @ of_kept[:k, :k]
        weights = of_kept[:k, :k] @ along
        noise = (1 + weights @ weights) * unit[j, j] / UNRELIABLE_GROWTH
        remains = unit[j, j] - along @ along
        if max(remains, noise) <= tolerance[j] ** 2:
            aliased[j] = True
        elif remains <= noise:
            growth[j] = np.inf
        else:
            unaliased[j], upper[j, j] = True, np.sqrt(remains)
            kept, column = np.append(kept, j), np.append(-weights, 1) / upper[j, j]
            inverse[kept, j] = of_kept[: k + 1, k] = column
            growth[j] = column @ column
    return _Attempt(upper, inverse, unaliased, aliased, growth)


def _improved(basis: Basis, step: _Attempt, weak: Mask) -> Basis | None:
    """The basis for another pass, or None if this one was good enough."""
    if step.unaliased.all() and not weak.any():
        return None
    matrix, changed = basis.matrix.copy(), weak.copy()
    kept = step.unaliased
    combinations = step.inverse[np.ix_(kept, kept)] @ np.triu(step.upper, 1)[np.ix_(kept, weak)]
    matrix[:, weak] -= basis.matrix[:, kept] @ combinations
    # A column that has proved to be aliased may have been subtracted from later ones in an earlier pass.
    for j in np.flatnonzero(step.aliased)[::-1]:
        users = j + 1 + np.flatnonzero(matrix[j, j + 1 :])
        matrix[:, users] -= np.outer(matrix[:, j], matrix[j, users])
        changed[users] = True
    return Basis(matrix, basis.shift, np.union1d(basis.replaced, np.flatnonzero(changed))) if changed.any() else None
