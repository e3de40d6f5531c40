"""Which columns repeat each other, and what can still be estimated when some do."""

import numpy as np

from mvlr_engine.fitting.design import TermBlock
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.caching import cached

CANCELLED = 1e-7  # a sum this small beside its terms is zero


def _dependences(fit: Fit, columns: Indices) -> Floats:
    """The vanishing combinations, cleared of entries that are only rounding."""
    combinations = fit.cholesky.dependence(columns)
    weights, cholesky = np.abs(combinations), fit.cholesky
    matters = weights * cholesky.spread[:, None] > 100 * (weights * cholesky.tolerance[:, None]).max(axis=0)
    matters[columns, np.arange(len(columns))] = True
    return np.where(matters, combinations, 0.0)


@cached
def null_space(fit: Fit) -> Floats:
    """p × (p − k): each column is a combination of the design's columns that is zero in every row."""
    return _dependences(fit, np.flatnonzero(~fit.unaliased))[: fit.design.width]


def aliased_terms(fit: Fit) -> list[TermBlock]:
    """Those that have columns, none of which is kept."""
    return [b for b in fit.design.blocks if b.columns.stop > b.columns.start and not fit.unaliased[b.columns].any()]


def dependent_responses(fit: Fit) -> list[list[str]]:
    """Each set of responses whose residuals fix one another. A perfectly fitted response is a set of one."""
    p = fit.design.width
    combinations = _dependences(fit, p + np.flatnonzero(~fit.cholesky.unaliased[p:]))[p:]
    return [[fit.responses[j] for j in np.flatnonzero(combination)] for combination in combinations.T]


def is_estimable(fit: Fit, rows: Floats) -> Mask:
    """Whether each combination of the coefficients is the same whichever aliased columns are dropped."""
    if fit.unaliased.all():
        return np.ones(len(rows), bool)
    null = null_space(fit)
    sizes = np.abs(rows)
    if fit.design.centres:  # a number at its centre is 0 but for rounding, so a column's usual size is the yardstick
        norms = np.linalg.norm(fit.r_factor, axis=0)
        sizes = sizes + np.nan_to_num(ratio(sizes, norms)).max(axis=1, keepdims=True) * norms
    estimable: Mask = np.all(np.abs(rows @ null) <= CANCELLED * (sizes @ np.abs(null)), axis=1)
    return estimable


def estimable_part(fit: Fit, rows: Floats) -> tuple[Floats, Mask]:
    """Make each row estimable by adding multiples of earlier rows. Returns the rows, and which could be made so."""
    possible = np.ones(len(rows), bool)
    if fit.unaliased.all():
        return rows, possible
    rows, null = rows.copy(), null_space(fit)
    leak, size = rows @ null, np.abs(rows) @ np.abs(null)
    for i in range(len(rows)):
        leak[i] *= np.abs(leak[i]) > CANCELLED * size[i]
        if leak[i].any():
            possible[i] = False
            j = np.argmax(np.abs(leak[i]) / np.where(size[i] > 0, size[i], 1))
            later = i + 1 + np.flatnonzero(np.abs(leak[i + 1 :, j]) > CANCELLED * size[i + 1 :, j])
            multiple = leak[later, j][:, None] / leak[i, j]
            rows[later] -= multiple * rows[i]
            leak[later] -= multiple * leak[i]
            size[later] += np.abs(multiple * leak[i])
    return rows, possible
