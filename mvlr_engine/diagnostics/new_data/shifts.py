"""Whether the new errors are off centre: throughout, or in some stretch, as after a step or in a drift."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.diagnostics.new_data.scoring import Scores
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.point_variances import mean_variances
from mvlr_engine.inference.predicting.prediction import design_rows
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.distributions import t_two_sided
from mvlr_engine.support.sampling import spread_out

PARTS, SHORTEST_STRETCH = (2, 4, 8), 5
ROWS_FOR_A_MEAN = 2000


@dataclass(frozen=True, eq=False)
class Shifts:
    """The arrays are stretches × responses."""

    stretches: list[Indices]
    bias: Floats
    std_error: Floats
    df: Floats
    spread: Floats
    """Of one row's own error."""

    @property
    def size(self) -> Floats:
        return self.bias / self.spread

    @property
    def p(self) -> Floats:
        return t_two_sided(ratio(self.bias, self.std_error), self.df)


def stretches_of(scores: Scores, rows: Indices) -> list[Indices]:
    """All the rows first, then their halves, quarters and eighths. A file that is sorted by a response has no time."""
    if scores.rows.time is None and any(map(is_sorted, scores.observed.T)):
        return [rows]
    return [rows, *(each for n in PARTS if len(rows) >= n * SHORTEST_STRETCH for each in np.array_split(rows, n))]


def after_a_jump(scores: Scores, rows: Indices, wild: Indices) -> list[Indices]:
    """In a series, a lasting step shows as one wild row, and is then absorbed. So look from the wildest on."""
    if not (scores.baseline.is_filtered and len(wild)):
        return []
    later = rows[rows >= wild[scores.t_squared[wild].argmax()]]
    return [later] if len(later) >= SHORTEST_STRETCH else []


def clearest_stretch(errors: Floats, rows: Indices, first: int, last: int) -> Indices:
    """From a rough stretch of `rows`, its ends moved in turn to where its mean error stands out most."""
    sums = np.append(0, errors[rows].cumsum())
    start, stop = rows.searchsorted([first, last + 1])
    sums *= np.sign(sums[stop] - sums[start])
    starts = np.arange(max(stop - SHORTEST_STRETCH, 0) + 1)
    start = ((sums[stop] - sums[starts]) / np.sqrt(stop - starts)).argmax()
    stops = np.arange(min(start + SHORTEST_STRETCH, stop), len(rows) + 1)
    return rows[start : stops[((sums[stops] - sums[start]) / np.sqrt(stops - start)).argmax()]]


def is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(np.count_nonzero(steps) > 1 and ((steps >= 0).all() or (steps <= 0).all()))


def shifts_in(fit: Fit, scores: Scores, stretches: list[Indices]) -> Shifts:
    """The mean error varies with the rows' own errors, and with the estimates', which more rows do not average out."""
    data, positions, baseline = scores.rows.data, scores.rows.positions, scores.baseline
    some = (positions[rows[spread_out(len(rows), ROWS_FOR_A_MEAN)]] for rows in stretches)
    directions = np.array([design_rows(fit, data, each).mean(axis=0) for each in some]) @ fit.r_inverse
    found = np.broadcast_arrays(*mean_variances(fit, len(stretches))(directions))
    estimated, df = (each[:, scores.rows.responses] for each in found)
    own_df, inflation = np.full(len(scores.names), float(fit.df)), baseline.inflation(fit.n)
    if (groups := fit.sample.groups()) is not None:
        own_df[:] = min(fit.df, max(groups.max(), 1))
    elif baseline.partials is not None:
        own_df = np.maximum((fit.n - fit.rank) / (2 * inflation), 2)
    if not (fit.is_tested and (groups is not None or baseline.is_filtered or fit.model.standard_errors == "HAC")):
        estimated, df = estimated * inflation, np.minimum(df, own_df)  # these errors took no account of dependence

    def of_mean(rows: Indices) -> Floats:
        return baseline.inflation(len(rows), None if scores.groups is None else scores.groups[rows]) / len(rows)

    one_row = np.array([scores.own_variance[rows].mean(axis=0) for rows in stretches])
    own = one_row * np.array(list(map(of_mean, stretches)))
    bias, variance = np.array([scores.errors[rows].mean(axis=0) for rows in stretches]), own + estimated
    return Shifts(stretches, bias, np.sqrt(variance), variance / (own / own_df + estimated / df), np.sqrt(one_row))
