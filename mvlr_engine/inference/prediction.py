"""Predictions at new settings of the predictors, with their intervals and warnings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.dataset import NO_LEVEL, Column, Dataset, Kind
from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.fit import Fit, sum_of_squares
from mvlr_engine.fitting.rows import row_values
from mvlr_engine.inference.inputs import inputs, predictor_columns
from mvlr_engine.reading import convert
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.blocks import for_each, row_blocks
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_quantile, t_multiplier

NOT_ESTIMABLE = "Not predicted: the data hold nothing like this combination, so the model cannot estimate it."
HIDDEN_EXTRAPOLATION = "Extrapolation: each value is ordinary, but the data never held them in this combination."


@dataclass(frozen=True, eq=False)
class Predictions:
    """One row for each point. Where a point cannot be predicted the numbers are NaN and the remark says why."""

    fit: Fit
    values: Floats
    """Points × responses."""
    leverage: Floats
    weights: Floats
    remarks: NDArray[np.object_]
    extrapolated: Mask

    def spread(self, new_observation: bool) -> Floats:
        """The standard error of the mean, or of a new observation, in units of each response's σ̂."""
        return np.sqrt(self.leverage + 1 / self.weights if new_observation else self.leverage)

    def interval(self, new_observation: bool, jointly: int = 1) -> tuple[Floats, Floats]:
        margin = np.outer(self.spread(new_observation), self.fit.sigma()) * region_radius(self.fit, jointly)
        return self.values - margin, self.values + margin


def region_radius(fit: Fit, responses: int) -> float:
    """The Mahalanobis radius, by Hotelling's T², of a joint region for this many responses; t* for one."""
    if responses == 1:
        return t_multiplier(fit.model.confidence, fit.df)
    df = fit.df - responses + 1
    return (
        float(np.sqrt(responses * fit.df / df * f_quantile(fit.model.confidence, responses, df))) if df > 0 else np.nan
    )


def predict(fit: Fit, data: Dataset, positions: Indices | None = None) -> Predictions:
    """For every row of `data`, or for some."""
    rows = slice(None) if positions is None else positions
    count = len(data) if positions is None else len(positions)
    remarks = np.full(count, None, object)
    settings = {name: _setting(fit, column, rows, remarks) for name, column in predictor_columns(fit, data).items()}
    usable = np.equal(remarks, np.array(None))
    values, leverage = np.empty((count, fit.m)), np.empty(count)

    def fill(span: slice) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            x = fit.design.matrix({name: cells[span] for name, cells in settings.items()}, span.stop - span.start)
            estimable = is_estimable(fit, x)
            remarks[span][usable[span] & ~estimable] = NOT_ESTIMABLE
            known = np.where(usable[span] & estimable, 1.0, np.nan)
            values[span] = x @ fit.coefficients * known[:, None]
            leverage[span] = sum_of_squares((x @ fit.root).T) * known

    for_each(fill, row_blocks(count, fit.source.width), "Predicting")
    extrapolated = leverage > _largest_leverage(fit) * (1 + 1e-9)
    remarks[extrapolated] = HIDDEN_EXTRAPOLATION
    for each in reversed(inputs(fit)):
        if not each.levels and each.name in data:
            cells = convert(data[each.name], each.kind).values[rows]
            outside = ((cells < each.low) | (cells > each.high)) & ~np.isnan(leverage)
            remarks[outside] = f"Extrapolation: {each.name} is outside the range of the fitted data."
            extrapolated |= outside
    return Predictions(fit, values, leverage, _weights(fit, data, rows, count), remarks, extrapolated)


def _setting(fit: Fit, column: Column, rows: slice | Indices, remarks: NDArray[np.object_]) -> NDArray[Any]:
    """The column as the design takes it. A cell that cannot be used gets a remark, and a stand-in value."""
    no_value = f"Not predicted: no usable value for {column.name}."
    if (factor := fit.design.factors.get(column.name)) is None:
        remarks[np.isnan(column.values[rows])] = no_value
        return np.where(np.isnan(column.values[rows]), 0.0, column.values[rows])
    column = column.as_category()
    place = {level: code for code, level in enumerate(factor.levels)}
    own_codes = column.values[rows]
    codes = np.array([*(place.get(level, NO_LEVEL) for level in column.levels), NO_LEVEL])[own_codes]
    if (unknown := codes == NO_LEVEL).any():
        unseen = [
            f"Not predicted: the fitted rows have no level “{level}” of {column.name}." for level in column.levels
        ]
        remarks[unknown] = np.array([*unseen, no_value], object)[own_codes[unknown]]
    return np.where(unknown, 0, codes)


def _weights(fit: Fit, data: Dataset, rows: slice | Indices, count: int) -> Floats:
    name = fit.model.weights
    if name is None or name not in data:
        return np.ones(count)
    weights = convert(data[name], Kind.NUMBER).values[rows]
    return np.where(weights > 0, weights, np.nan)


@cached
def _largest_leverage(fit: Fit) -> float:
    leverage, root_weights = row_values(fit).leverage, fit.sample.root_weights()
    return float((leverage if root_weights is None else leverage / root_weights**2).max())


@cached
def rows_without_responses(fit: Fit) -> Indices:
    """The sheet's rows that lack a response but have every predictor."""
    lacking = np.zeros(len(fit.data), bool)
    for missing in (fit.data[name].missing() for name in fit.responses):
        if missing is not None:
            lacking |= missing
    for missing in (fit.data[name].missing() for name in fit.design.predictors):
        if missing is not None:
            lacking &= ~missing
    return np.flatnonzero(lacking)
