"""A matrix times the rows of [X Y], in which the zeros of a factor with many levels cost nothing."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.design import TermBlock
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.support.arrays import Floats, Indices, Mask

MANY_COLUMNS = 60  # of one term, from which looking up a row's own is quicker than multiplying by them all


@dataclass(frozen=True, eq=False)
class RowMap:
    """The matrix, split between the columns that are multiplied and the wide terms, whose columns are looked up."""

    multiplied: Floats
    columns: Mask | slice
    looked_up: Floats
    terms: list[TermBlock]

    @classmethod
    def of(cls, fit: Fit, matrix: Floats) -> "RowMap":
        """`matrix` has a column for each of [X Y], as the Cholesky factor's basis has changed them."""
        terms = [each for each in fit.design.blocks if each.columns.stop - each.columns.start >= MANY_COLUMNS]
        if not terms:
            used = slice(None if matrix[:, fit.design.width :].any() else fit.design.width)
            return cls(np.ascontiguousarray(matrix[:, used]), used, matrix[:0], terms)
        basis, columns = fit.cholesky.basis, np.ones(fit.xy.width, bool)
        for term in terms:
            columns[term.columns] = False
        columns[basis.replaced] = True
        multiplied, looked_up = matrix[:, columns], np.ascontiguousarray(matrix * ~columns)
        multiplied[:, 0] -= looked_up @ basis.shift  # nothing is shifted unless the first column is the ones
        return cls(multiplied, columns, looked_up, terms)

    def on(self, fit: Fit, among: Rows) -> Floats:
        """With a column for each of some of the sample's rows."""
        block = fit.xy.block(among)
        entries = [_only_entries(block, term.columns) for term in self.terms]
        product: Floats = self.multiplied @ fit.cholesky.basis.apply(block)[self.columns]
        for term, (columns, values) in zip(self.terms, entries, strict=True):
            own = self.looked_up.take(columns, axis=1)
            product += own * values if term.powers else own
        return product


def _only_entries(block: Floats, columns: slice) -> tuple[Indices, Floats]:
    """A row fills at most one of a term's columns: which, and with what. For none it is the last, a response's."""
    places = np.arange(columns.start, columns.stop)
    values, placed = np.array([np.ones(len(places)), places]) @ block[columns]
    return np.rint(np.divide(placed, values, out=np.full(len(values), -1.0), where=values != 0)).astype(np.intp), values
