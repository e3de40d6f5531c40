"""The settings that the data support."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.optimising.ties import followers, tied
from mvlr_engine.inference.predicting.inputs import Input, all_inputs, as_dataset, predictor_columns
from mvlr_engine.inference.predicting.prediction import Predictions, predict
from mvlr_engine.support.algebra import sum_of_squares
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import special
from mvlr_engine.support.sampling import MOST_SAMPLED, spread_out

MOST_CELLS = 2_000_000
WILD_CHANCE = 1e-3  # that normal data have any row set aside
THINNEST = 1e-6  # variance in any direction, where each column has 1
SUPPORTED = 1 + 1e-9


@dataclass(frozen=True, eq=False)
class Cloud:
    """The ellipsoid that just holds the ordinary rows' numbers. One wild reading would blow up that of all rows."""

    positions: Indices
    names: list[str]
    centre: Floats
    to_unit_ball: Floats


@cached
def cloud(fit: Fit) -> Cloud:
    names = [name for name in fit.design.predictors if name not in fit.design.factors]
    positions = fit.sample.positions()[spread_out(fit.n, min(MOST_SAMPLED, MOST_CELLS // max(len(names), 1)))]
    cells = {name: fit.data[name].values[positions] for name in names}
    names = [name for name in names if len(np.unique(cells[name])) > 2]  # the rare 1 of a 0/1 column is not wild
    values = np.array([cells[name] for name in names]).reshape(len(names), len(positions)).T
    kept = np.isfinite(values).all(axis=1)
    if not names or kept.sum() <= 2 * len(names):  # too few rows to have a shape, so leverage alone judges
        return Cloud(positions, [], np.zeros(0), np.zeros((0, 0)))
    low, high = np.quantile(values[kept], [0.05, 0.95], axis=0)
    ordinary = kept & ((np.abs(values - (low + high) / 2) <= 3 * (high - low)) | (low == high)).all(axis=1)
    fence = special().chdtri(len(names), WILD_CHANCE / kept.sum())
    for _ in range(3):
        kept = ordinary if ordinary.sum() > 2 * len(names) else kept
        centre, whitener = _shape(values[kept])
        distances = sum_of_squares(((values - centre) @ whitener).T)
        ordinary = kept & (distances <= fence)
    return Cloud(positions[kept], names, centre, whitener / np.sqrt(distances[kept].max() or 1))


def _shape(values: Floats) -> tuple[Floats, Floats]:
    centre, spread = values.mean(axis=0), values.std(axis=0)
    spread[spread == 0] = 1
    standard = (values - centre) / spread
    variances, directions = np.linalg.eigh(standard.T @ standard / len(values))
    return centre, directions / np.sqrt(np.maximum(variances, THINNEST)) / spread[:, None]


def ordinary_settings(fit: Fit) -> Floats:
    """Rows × `all_inputs`, for the rows of the cloud."""
    rows, factors = cloud(fit).positions, fit.design.factors

    def cells(each: Input) -> Floats:
        if each.levels:
            return np.where((codes := factors[each.name].codes(rows)) < 0, each.typical, codes)
        return np.where(np.isnan(values := fit.data[each.name].values[rows]), each.typical, values)

    return np.column_stack([cells(each) for each in all_inputs(fit)])


def is_switch(each: Input) -> bool:
    """Whether it has no values between its steps: a factor, or a column of 0 and 1."""
    return bool(each.levels) or each.high - each.low <= each.step


def predicted_at(fit: Fit, settings: Floats) -> tuple[Predictions, Floats]:
    """For points × `all_inputs`, with each point's remoteness: 1 at the edge of the data, and more beyond."""
    columns = list(zip(all_inputs(fit), tied(fit, settings).T, strict=True))
    data = as_dataset([each.column(values) for each, values in columns], len(settings))
    found = predict(fit, data)
    in_ranges = (  # whoever sets the others keeps them in theirs
        ((2 * values - each.low - each.high) / (each.high - each.low)) ** 2
        for each, values in columns
        if each.name in followers(fit) and not is_switch(each)
    )
    return found, np.max([found.remoteness, _remoteness_in_cloud(fit, data), *in_ranges], axis=0)


def _remoteness_in_cloud(fit: Fit, data: Dataset) -> Floats:
    shape = cloud(fit)
    if not shape.names:
        return np.zeros(len(data))
    columns = predictor_columns(fit, data)
    values = np.column_stack([columns[name].values for name in shape.names])
    return sum_of_squares(((values - shape.centre) @ shape.to_unit_ball).T)
