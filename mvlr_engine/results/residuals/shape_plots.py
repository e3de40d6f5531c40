"""Plots of how the residuals are distributed."""

from collections.abc import Callable

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import require_residuals
from mvlr_engine.diagnostics.statistics.residuals import for_every_row, summed, weighted
from mvlr_engine.diagnostics.statistics.shapiro import normal_scores
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.results.figure import ALERT, MUTED, Axis, Bars, Figure, Layer, Line, Panel, Panels, Points
from mvlr_engine.results.residuals.row_plots import RESPONSE_PAGES, Marks, every_t_squared, grid, residual_axis
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import for_each, row_blocks
from mvlr_engine.support.distributions import special
from mvlr_engine.support.progress import checkpoint

STAGE = "Drawing"
SORTED_AT_ONCE = 1 << 20
MOST_BARS = 80
EXACT_QUANTILES = 1000  # at each end; those between are too close together for interpolation to show
RARE = 0.002  # a bar under this share of the tallest cannot be seen


def _by_rank(fit: LeastSquares, values: Floats, quantile: Callable[[Floats], Floats]) -> Floats:
    """For each value, the quantile that goes with its rank. Undefined values rank last.

    Each index takes the place of its value's last bits, because a plain sort is several times as fast as an argsort.
    """
    index_bits = (1 << fit.n.bit_length()) - 1

    def keyed(span: slice) -> Floats:
        bits = np.fmin(values[span], np.finfo(float).max).view(np.int64)
        return np.asarray(bits & ~index_bits | np.arange(span.start, span.stop)).view(np.float64)

    keys, quantiles = for_every_row(fit, keyed), np.empty(fit.n)
    _sort(keys)

    def fill(span: slice) -> None:
        quantiles[keys[span].view(np.int64) & index_bits] = quantile(np.arange(span.start, span.stop, dtype=float))

    for_each(fill, row_blocks(fit.n, 4), STAGE)
    return quantiles


def _sort(values: Floats) -> None:
    """In place, and in steps short enough to cancel."""
    checkpoint(STAGE)
    if len(values) <= SORTED_AT_ONCE:
        values.sort()
        return
    half = len(values) // 2
    values.partition(half)
    _sort(values[:half])
    _sort(values[half:])


def normal_qq(fit: LeastSquares, responses: str, colour: str) -> Figure:
    require_residuals(fit)
    marks, ends = Marks.of(fit, colour), normal_scores(np.array([0.0, fit.n - 1]), fit.n)

    def panel(j: int) -> Panel:
        residuals = weighted(fit, j)
        scores = _by_rank(fit, residuals, lambda ranks: normal_scores(ranks, fit.n))
        line = Line(ends, residuals.mean() + ends * np.sqrt(fit.sscp()[j, j] / fit.n), MUTED)
        layers = (line, marks.points(scores, residuals))
        return Panel(layers, Axis("Normal quantile"), residual_axis(fit), fit.responses[j])

    reading = "Normal residuals follow the line. A bow shows skew, and ends that fly off show heavy tails."
    return Figure(grid(map(panel, RESPONSE_PAGES.chosen(fit, responses)), marks), (reading,))


def histogram(fit: LeastSquares, responses: str) -> Figure:
    require_residuals(fit)
    bars = int(np.clip(2.5 * fit.n ** (1 / 3), 5, MOST_BARS))

    def panel(j: int) -> Panel:
        residuals, sigma = weighted(fit, j), np.sqrt(fit.sscp()[j, j] / fit.n)
        if not sigma or not np.ptp(residuals) > 1e-9 * sigma:
            return Panel((), residual_axis(fit), Axis("Rows"), fit.responses[j])
        low, width = float(residuals.min()), float(np.ptp(residuals)) / bars

        def bar_of(span: slice) -> np.ndarray:
            return np.minimum(((residuals[span] - low) / width).astype(np.intp), bars - 1)

        counts = summed(fit, lambda span: [np.bincount(bar_of(span), minlength=bars) * 1.0], 1, STAGE)[0]
        x = np.linspace(max(low, -5 * sigma), min(low + bars * width, 5 * sigma), 101)
        curve = fit.n * width / (sigma * np.sqrt(2 * np.pi)) * np.exp(-0.5 * (x / sigma) ** 2)
        layers: list[Layer] = [Bars(low + width * (np.arange(bars) + 0.5), counts, width)]
        layers.append(Line(x, np.minimum(curve, 2 * counts.max()), ALERT))
        if ((counts > 0) & (rare := counts < RARE * counts.max())).any():
            rows = np.concatenate([s.start + np.flatnonzero(rare[bar_of(s)]) for s in row_blocks(fit.n, 1)])
            layers.append(Points(residuals[rows], np.zeros(len(rows)), fit.sample.positions()[rows]))
        return Panel(tuple(layers), residual_axis(fit), Axis("Rows"), fit.responses[j])

    reading = "The curve is the normal one with the same spread. Where a bar is too short to see, its rows are points."
    return Figure(grid(map(panel, RESPONSE_PAGES.chosen(fit, responses))), (reading,))


def distance_qq(fit: LeastSquares, colour: str) -> Figure:
    distances = every_t_squared(fit)
    ranks, quantiles = _chi2_quantiles(int(np.count_nonzero(distances >= 0)), fit.m)
    marks, ends = Marks.of(fit, colour), np.array([0, quantiles[-1]])
    x = _by_rank(fit, distances, lambda wanted: np.interp(wanted, ranks, quantiles))
    layers = (Line(ends, ends, MUTED), marks.points(x, distances))
    panel = Panel(layers, Axis(f"χ²({fit.m}) quantile"), Axis("Squared Mahalanobis distance"))
    reading = "Jointly normal residuals follow the line. The distances are corrected for leverage."
    return Figure(Panels((panel,), legend=marks.legend), (reading,))


def _chi2_quantiles(n: int, df: int) -> tuple[Floats, Floats]:
    """Some ranks, and their quantiles."""
    ends = np.arange(min(n, EXACT_QUANTILES))
    steps = np.concatenate([ends, np.geomspace(len(ends), n, 2000).astype(int) - 1]) if n > len(ends) else ends
    ranks = np.union1d(steps, n - 1 - steps)
    return ranks.astype(float), special().chdtri(df, (n - ranks - 0.5) / n)
