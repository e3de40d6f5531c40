"""How some inputs can move, as they do in the data, while the others are held."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.optimising.region import is_switch, ordinary_settings, predicted_at
from mvlr_engine.inference.predicting.inputs import MOST_DESIGN_LEVELS, all_inputs
from mvlr_engine.support.algebra import sum_of_squares
from mvlr_engine.support.arrays import Floats, Mask

FEW_NUMBERS = 8


@dataclass(frozen=True, eq=False)
class Moves:
    rows: Floats
    """The data's, as they would be with the other inputs held."""
    axes: Floats
    """Directions that follow the data's correlations, each one standard deviation long."""
    furthest: float
    """Along any one direction. A row of 35 tags is six standard deviations from the centre, but a little in every
    direction: the same distance spent on one would pull tags apart as the data never did. Few have no limit."""

    def remoteness(self, settings: Floats) -> Floats:
        if np.isinf(self.furthest):
            return np.zeros(len(settings))
        centre, to_steps = self._frame
        return sum_of_squares(((settings - centre) @ to_steps).T) / self.furthest**2

    @cached_property
    def _frame(self) -> tuple[Floats, Floats]:
        lengths = np.linalg.norm(self.axes, axis=0)
        lengths[lengths == 0] = 1
        return self.rows.mean(axis=0), np.linalg.pinv(self.axes / lengths) / lengths[:, None]


def moves(fit: Fit, held: Floats, free: Mask, most: int) -> Moves:
    """If there are more directions than `most`, those that move the responses are kept, and then the longest."""
    every, rows = all_inputs(fit), ordinary_settings(fit)
    sliding = free & [not is_switch(each) for each in every]
    still = ~free & [not each.levels for each in every]
    centre, spread = rows.mean(axis=0), np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1)
    standard = (rows - centre) / spread
    slopes = np.linalg.lstsq(standard[:, still], standard[:, sliding], rcond=1e-9)[0]
    residuals = standard[:, sliding] - standard[:, still] @ slopes
    shifted = np.where(free, rows, held)
    shifted[:, sliding] = centre[sliding] + spread[sliding] * (residuals + ((held - centre) / spread)[still] @ slopes)

    scores, lengths, directions = np.linalg.svd(residuals / np.sqrt(len(rows)), full_matrices=False)
    varies = lengths > 1e-7
    directions = (lengths[:, None] * directions * spread[sliding])[varies]
    if len(directions) > most:
        useful = scores[:, varies].T @ np.nan_to_num(predicted_at(fit, rows)[0].values)
        directions = np.linalg.qr(np.hstack([useful, np.eye(len(directions), most)]))[0][:, :most].T @ directions
    axes = np.zeros((len(directions), len(every)))
    axes[:, sliding] = directions
    undesigned = sum(
        len(np.unique(cells)) > MOST_DESIGN_LEVELS for cells, each in zip(rows.T, every, strict=True) if not each.levels
    )
    return Moves(shifted, axes, float(np.sqrt(2 * np.log(len(rows)))) if undesigned > FEW_NUMBERS else np.inf)
