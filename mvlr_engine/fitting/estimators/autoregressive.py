"""Generalised least squares where each response has its own autoregressive errors.

It works on the orthonormal design Q and the ordinary residuals r, and finds only the shift from the ordinary
estimates. So it keeps their accuracy and their aliasing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mvlr_engine.fitting.cholesky import TallMatrix, factorise
from mvlr_engine.fitting.design import Design
from mvlr_engine.fitting.estimators.ar_likelihood import Likelihood, reml_partials
from mvlr_engine.fitting.estimators.ar_process import whitening_filters
from mvlr_engine.fitting.estimators.least_squares import least_squares
from mvlr_engine.fitting.estimators.timeline import Timeline, distances_back, patterns_of, timeline_of
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.rows import project_weighted
from mvlr_engine.fitting.sample import Rows, Sample
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.blocks import for_each, row_blocks, totals
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal

HIGHEST_CHOSEN = 6
ROWS_PER_LAG = 20
SPARE_ROWS = 5
FEWEST_DF = 2 * 2 + SPARE_ROWS  # for the order to be chosen, from 1 and 2
MOST_COLUMNS = 400  # of X and Y together
MOST_BROKEN_ROWS = 1000  # that take part in estimating the autocorrelation
STAGE = "Allowing for time order"


@dataclass(frozen=True, eq=False)
class Filter:
    """Turns each response's rows, in time order, into ones with independent errors."""

    ordinary: LeastSquares
    weights: Floats
    """m × patterns × (1 + lags)."""
    pattern: Indices

    def rows(self, span: slice) -> tuple[Floats, Floats]:
        """The filtered Q̃ᵀ for each response (m × k × rows), and the filtered ordinary residuals (m × rows)."""
        lagged, k = _lagged(self.ordinary, span, self.weights.shape[2] - 1), self.ordinary.rank
        weights = self.weights[:, self.pattern[span]]
        return np.einsum("jia,aki->jki", weights, lagged[:, :k]), np.einsum("jia,aji->ji", weights, lagged[:, k:])

    @property
    def width(self) -> int:
        """The numbers that it works on for each row."""
        return self.ordinary.m * (self.ordinary.rank + len(self.weights[0, 0]))


@dataclass(frozen=True, eq=False)
class Autoregressive(Fit):
    """Its E and Σ̂ are those of the filtered residuals."""

    checked_as = "The residuals here are filtered: what each row adds, beyond what the rows before it foretold."

    filter: Filter
    timeline: Timeline
    partials: Floats
    """m × lags: each response's partial autocorrelations, with 0 beyond its order."""
    unscaled: Floats
    """m × k × k: (Q̃ᵀQ̃)⁻¹ for each response."""
    sensitivity: Floats
    """m × lags × k × k: see `Likelihood.sensitivity`."""
    innovations: Floats
    """The filtered, weighted residuals, m × n, in the sample's order."""

    @property
    def orders(self) -> list[int]:
        return [len(np.trim_zeros(each, "b")) for each in self.partials]

    def checked(self) -> LeastSquares:
        return self._of_innovations().with_model(self.model)

    @cached
    def _of_innovations(self) -> LeastSquares:
        xy, p, coefficients, innovations = self.xy, self.design.width, self.coefficients, self.innovations

        def block(among: Rows) -> Floats:
            values = xy.block(among)
            unweighted = innovations[:, among] / (1.0 if xy.sqrt_weights is None else xy.sqrt_weights[among])
            values[p:] = coefficients.T @ values[:p] + unweighted
            return values

        return least_squares(self.sample, self.design, replace(xy, block=block))

    def whitener(self) -> Floats | None:
        """Responses that repeat each other still do, though their filters may differ a little."""
        return None if self.filter.ordinary.whitener() is None else super().whitener()

    def explained(self) -> Floats:
        """In the filtered rows."""
        first, effects = int(self.design.intercept), self.model_effects.T
        return np.asarray(
            np.vecdot(effects, np.linalg.solve(self.unscaled[:, first:, first:], effects[..., None])[..., 0])
        )

    def total_squares(self) -> Floats:
        return self.filter.ordinary.total_squares()


def autoregressive(sample: Sample, design: Design) -> Autoregressive:
    """bⱼ = (X̃ⱼᵀX̃ⱼ)⁻¹X̃ⱼᵀỹⱼ, on rows filtered by that response's autoregression, which is estimated by REML."""
    ordinary = least_squares(sample, design)
    highest, choose = _highest_order(ordinary), sample.model.autoregressive is True
    timeline = timeline_of(sample.data, sample.model.order_by)
    steps = timeline.steps[sample.rows(sample.in_time())]
    patterns, pattern = patterns_of(distances_back(steps, steps, highest)[1])
    partials, sensitivity = (
        np.zeros((ordinary.m, highest)),
        np.zeros((ordinary.m, highest, ordinary.rank, ordinary.rank)),
    )
    for j, likelihood in enumerate(_likelihoods(ordinary, patterns, pattern)):
        if ordinary.sigma()[j] > 0:
            found = reml_partials(likelihood, highest, choose)
            partials[j, : len(found)] = found
            sensitivity[j, : len(found)] = likelihood.sensitivity(found)
    filter = Filter(ordinary, whitening_filters(partials, patterns), pattern)

    def tally(span: slice) -> list[Floats]:
        basis, residuals = filter.rows(span)
        return [basis @ basis.mT, basis @ residuals[..., None]]

    gram, along = totals(tally, sample.size, filter.width, STAGE)
    unscaled = np.linalg.inv(gram)
    shift, innovations = unscaled @ along, np.empty((ordinary.m, sample.size))

    def fill(span: slice) -> None:
        basis, residuals = filter.rows(span)
        innovations[:, sample.in_time(span)] = residuals - (shift.mT @ basis)[:, 0]

    for_each(fill, row_blocks(sample.size, filter.width), STAGE)
    errors = factorise(TallMatrix(sample.size, ordinary.m, lambda among: innovations[:, among].copy(), intercept=False))
    return Autoregressive(
        sample,
        *ordinary.geometry(),
        ordinary.coefficients + ordinary.r_inverse @ shift[..., 0].T,
        ordinary.effects + shift[..., 0].T,
        errors.basis.undone(errors.upper)[errors.unaliased],
        filter,
        timeline,
        partials,
        unscaled,
        sensitivity,
        innovations,
    )


def _highest_order(fit: LeastSquares) -> int:
    wanted = fit.model.autoregressive
    highest = min(max(fit.df // ROWS_PER_LAG, 2), HIGHEST_CHOSEN) if wanted is True else wanted
    if fit.xy.width > MOST_COLUMNS:
        raise Refusal(f"Autoregressive errors take at most {MOST_COLUMNS} coefficients and responses together.")
    if fit.df < 2 * highest + SPARE_ROWS:
        needed = fit.design.width + 2 * highest + SPARE_ROWS
        raise Refusal(f"Allowing for time order needs at least {needed:,} rows for this model, which has {fit.n:,}.")
    return highest


def _lagged(fit: LeastSquares, span: slice, lags: int) -> Floats:
    """[Q r]ᵀ for a span of the time order, by lag from 0, with zeros before the first row of all."""
    values = np.vstack(project_weighted(fit, fit.sample.in_time(slice(max(span.start - lags, 0), span.stop))))
    if span.start < lags:
        values = np.hstack([np.zeros((len(values), lags - span.start)), values])
    return sliding_window_view(values, span.stop - span.start, axis=1).swapaxes(0, 1)[::-1]


def _likelihoods(fit: LeastSquares, patterns: Indices, pattern: Indices) -> Iterator[Likelihood]:
    """One pass over the rows serves every response and order."""
    lags, k, width = patterns.shape[1], fit.rank, fit.rank + fit.m
    broken = np.flatnonzero(pattern)
    rows = fit.n - len(broken)
    broken = broken[:: -(-len(broken) // max(MOST_BROKEN_ROWS, 0 if rows > MOST_BROKEN_ROWS else 5 * MOST_BROKEN_ROWS))]
    scale = np.append(np.ones(k), np.nan_to_num(ratio(1.0, np.sqrt(fit.sscp().diagonal()))))
    after_gaps = np.empty((len(broken), lags + 1, width))

    def tally(span: slice) -> list[Floats]:
        lagged, some = _lagged(fit, span, lags) * scale[:, None], slice(*broken.searchsorted([span.start, span.stop]))
        after_gaps[some] = lagged[..., broken[some] - span.start].transpose(2, 0, 1)
        lagged[..., pattern[span] > 0] = 0
        flat = lagged.reshape((lags + 1) * width, -1)
        return [np.dot(flat, flat.T)]

    products = (
        totals(tally, fit.n, (lags + 1) * width, STAGE)[0].reshape(lags + 1, width, lags + 1, width).swapaxes(1, 2)
    )
    used, places = np.unique(np.append(0, pattern[broken]), return_inverse=True)
    for j in range(fit.m):
        own = np.r_[:k, k + j]
        own_products = np.ascontiguousarray(products[..., own[:, None], own])
        yield Likelihood(own_products, after_gaps[..., own], patterns[used], places[1:], rows + len(broken))
