"""The plain correlations of the model's columns, over the rows that it uses."""

import numpy as np

from mvlr_engine.dataset import NO_LEVEL
from mvlr_engine.diagnostics.card import invalidating_problem
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.formatting import Style
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.results.data.descriptives import caveats
from mvlr_engine.results.table import Table, numbers, texts
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import totals
from mvlr_engine.support.distributions import t_two_sided
from mvlr_engine.support.notes import counted
from mvlr_engine.support.sampling import spread_out

MOST_COLUMNS = 30


def correlated(fit: Fit) -> list[str]:
    """Numbers, and categories of two levels."""
    factors = fit.design.factors
    names = (*fit.responses, *fit.design.predictors)
    return [name for name in names if name not in factors or len(factors[name].levels) == 2]


def correlations(fit: Fit) -> Table:
    every, factors = correlated(fit), fit.design.factors
    names = every[:MOST_COLUMNS]
    r, n = _pearson(fit, names)
    r[np.triu_indices(len(names))] = np.nan
    with np.errstate(all="ignore"):
        p = t_two_sided(r * np.sqrt((n - 2) / (1 - r**2)), n - 2)
    if doubt := _why_no_p(fit):
        p[:] = np.nan
    labels = [
        f"{name}: {factors[name].levels[factors[name].compared[0]]}" if name in factors else name for name in names
    ]
    fields = [numbers("number", "", np.arange(len(names)) + 1, Style.COUNT), texts("variable", "Variable", labels)]
    for j, name in enumerate(names[:-1]):
        shade, bold = np.nan_to_num(r[:, j]), p[:, j] < fit.model.alpha
        fields += [
            numbers(f"r[{name}]", f"r with {j + 1}", r[:, j], Style.FRACTION, labels[j], shade=shade, bold=bold),
            numbers(f"p[{name}]", "p", p[:, j], Style.P, f"Of the correlation with {labels[j]}.", shown=not doubt),
        ]
    rows = f"the {counted(fit.n, 'row')} that the model uses"
    if n.min() < fit.n:
        rows = f"the rows that have both values: at least {n.min():,.0f} of {rows}"
    footnotes = [
        f"Pearson correlations, each allowing for no other column, over {rows}.",
        doubt or "p is the classical two-sided one, with no adjustment for the number of pairs.",
        *(["A category counts 1 for the level named, and 0 for the other."] if set(names) & set(factors) else []),
        *([f"The first {MOST_COLUMNS} of {len(every):,} columns."] if names != every else []),
    ]
    return Table(tuple(fields), (*footnotes, *caveats(fit)))


def _why_no_p(fit: Fit) -> str:
    if problem := invalidating_problem(fit):
        return f"No p is given, because {problem.concern}."
    errors = errors_of(fit)
    return f"No p is given, as it would ignore what the {errors.name} errors allow for." if errors.allows_for else ""


def _pearson(fit: Fit, names: list[str]) -> tuple[Floats, Floats]:
    """Each pair's r and n, over the rows that have both."""
    factors = fit.design.factors

    def values(name: str, rows: Rows) -> Floats:
        if name not in factors:
            return fit.data[name].values[rows]
        codes = factors[name].codes(rows)
        return np.where(codes == NO_LEVEL, np.nan, codes != factors[name].reference)

    some = fit.sample.rows(spread_out(fit.n))  # a rough mean will do, since the sums take up the rest
    means = np.array([np.nan_to_num(np.nanmean(values(name, some))) for name in names])

    def products(span: slice) -> list[Floats]:
        block = np.array([values(name, fit.sample.rows(span)) for name in names]) - means[:, None]
        if fit.model.missing != "impute":
            every = np.ones(len(names))
            sums, squares = np.outer(block.sum(axis=1), every), np.outer(np.vecdot(block, block), every)
            return [np.full(sums.shape, float(block.shape[1])), sums, squares, np.dot(block, block.T)]
        known, block = 1.0 - np.isnan(block), np.nan_to_num(block)
        return [known @ known.T, block @ known.T, block**2 @ known.T, block @ block.T]

    n, sums, squares, cross = totals(products, fit.n, len(names), "Correlating")
    spread = np.sqrt(np.maximum(squares - ratio(sums**2, n), 0))
    return np.clip(ratio(cross - ratio(sums * sums.T, n), spread * spread.T), -1, 1), n
