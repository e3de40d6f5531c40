"""The frozen model's errors on new rows, and each row's T²."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mvlr_engine.diagnostics.new_data.baseline import Baseline, baseline_of
from mvlr_engine.diagnostics.new_data.one_step import one_step_errors
from mvlr_engine.diagnostics.new_data.rows import NewRows, new_rows, without
from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.sample import Omission
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.errors.interface import Fault
from mvlr_engine.inference.predicting.forecast import steps_in_time
from mvlr_engine.inference.predicting.prediction import Predictions, predict
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.caching import cached_per
from mvlr_engine.support.distributions import f_quantile, f_tail
from mvlr_engine.support.notes import Refusal, listed

ALARM_LEVEL = 0.005
TREND_NOISE, LEAST_TREND_DF = 0.8, 10  # for each slope of the spread, as simulation has it
SINGULAR = 1e-10


@dataclass(frozen=True, eq=False)
class Chart:
    """Hotelling's T² of standardised errors. Where their correlations have no inverse, it is the largest square."""

    whitener: Floats | None
    responses: int
    df: float

    @classmethod
    def of(cls, correlation: Floats, df: float) -> "Chart":
        variances, axes = np.linalg.eigh(correlation)
        is_joint = variances[0] > SINGULAR and df >= len(variances)
        return cls(axes / np.sqrt(variances) if is_joint else None, len(variances), df)

    @property
    def dimensions(self) -> int:
        return 1 if self.whitener is None else self.responses

    def t_squared(self, errors: Floats) -> Floats:
        squares = (errors if self.whitener is None else errors @ self.whitener) ** 2
        return np.asarray(squares.max(axis=1) if self.whitener is None else squares.sum(axis=1))

    def p(self, t_squared: Floats) -> Floats:
        """From F(m, ν − m + 1) at T²·(ν − m + 1)/(mν); for the largest square, by Bonferroni's rule."""
        m, spare = self.dimensions, self.df - self.dimensions + 1
        return (f_tail(t_squared * spare / (m * self.df), m, spare) * (self.responses / m)).clip(max=1)

    def limit(self, level: float = ALARM_LEVEL) -> float:
        m, spare = self.dimensions, self.df - self.dimensions + 1
        return float(f_quantile(1 - level * m / self.responses, m, spare) * m * self.df / spare)


@dataclass(frozen=True, eq=False)
class Scores:
    """The arrays are rows × responses, for the rows and responses that are checked."""

    rows: NewRows
    names: list[str]
    observed: Floats
    predicted: Floats
    variance: Floats
    """That the model expects of each error."""
    own_variance: Floats
    """The part of it that is the row's own, and not the estimates'."""
    covered: Mask
    surprises: Floats
    """The errors that the chart follows. In a series they are one step ahead."""
    standardised: Floats
    """Those over their standard errors."""
    shared: Floats
    """For each row, the share of their variance that comes from the estimates, and so is common to many rows."""
    baseline: Baseline
    chart: Chart
    groups: Indices | None

    @cached_property
    def errors(self) -> Floats:
        return self.observed - self.predicted

    @cached_property
    def t_squared(self) -> Floats:
        return self.chart.t_squared(self.standardised)

    @cached_property
    def alarms(self) -> Indices:
        return np.flatnonzero(self.t_squared > self.chart.limit())

    @cached_property
    def fitted_t_squared(self) -> Floats:
        """Of the baseline's rows, each as if it had been left out of the fit."""
        within, df = self.chart.t_squared(self.baseline.errors), self.baseline.df
        return np.asarray(within * (1 - 1 / df) / np.maximum(1 - within / df, 1e-3))


@cached_per("new_data", "confidence", "standard_errors", "within")
def scores_of(fit: Fit) -> Scores:
    assert fit.new_data is not None
    rows = new_rows(fit, fit.new_data)
    responses, names = rows.responses, [fit.responses[j] for j in rows.responses]
    if exact := [name for name, sigma in zip(names, fit.sigma()[responses], strict=True) if not sigma > 0]:
        raise Refusal(f"The model fits {listed(exact)} perfectly, so it has no error to judge new rows by.")
    found = _predicted(fit, rows)
    if found.refused.any():
        refused = np.zeros(len(rows.data), bool)
        refused[rows.positions[found.refused]] = True
        reason = (found.remarks[found.refused.argmax()] or "too far out").removeprefix("Not predicted: ").rstrip(".")
        rows = without(rows, [Omission(f"that cannot be predicted ({reason})", refused)])
        found = _predicted(fit, rows)

    observed, predicted, own = rows.observed(fit), found.values[:, responses], found.new_variance[:, responses]
    variance = own + np.nan_to_num(found.mean_variance[:, responses])
    low, high = (each[:, responses] for each in found.interval(new_observation=True))
    surprises, whole, part = (
        one_step_errors(fit, rows) if isinstance(fit, Autoregressive) else (observed - predicted, variance, own)
    )
    baseline, name = baseline_of(fit, responses), fit.model.cluster_by
    chart = Chart.of(baseline.correlation, _chart_df(fit, baseline))
    groups = rows.data[name].as_category().values[rows.positions] if name and name in rows.data else None
    arrays = observed, predicted, variance, own, (low <= observed) & (observed <= high)
    charted = surprises, surprises / np.sqrt(whole), 1 - np.mean(part / whole, axis=1)
    return Scores(rows, names, *arrays, *charted, baseline, chart, groups)


def _chart_df(fit: Fit, baseline: Baseline) -> float:
    """Rows that are alike say less about Σ than their number suggests, and a trend in the spread is an estimate too."""
    errors = errors_of(fit)
    if errors.is_classical or not fit.is_tested or baseline.is_filtered:
        return fit.df
    noise = float(baseline.inflation(fit.n, of_squares=True).mean()) / fit.df
    if Fault.UNEQUAL_SPREAD in errors.allows_for:
        noise += min(TREND_NOISE * (fit.rank - 1) / fit.n, 1 / (LEAST_TREND_DF + 2 * fit.m))
    return 1 / noise


def _predicted(fit: Fit, rows: NewRows) -> Predictions:
    return predict(fit, rows.data, rows.positions, steps_in_time(fit, rows.data, rows.positions))
