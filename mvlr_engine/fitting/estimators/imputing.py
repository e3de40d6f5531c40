"""Drawing missing cells by a Gibbs sampler that has the user's own model inside it.

A missing predictor is drawn from its regression on the other predictors, times the model's likelihood of that row's
responses. So products, powers and categories keep their meaning.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.fitting.estimators.posterior import Regression
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.spread_trend import relative_spread, spread_trend
from mvlr_engine.support.arrays import Floats, Indices, Mask

CANDIDATES = 24  # for a number that the model raises to a power


class Chain:
    """Its rows are the sample's, sorted by group. Responses are standardised, so that the priors suit any units."""

    def __init__(self, start: LeastSquares, blanks: Mapping[str, Mask], random: np.random.Generator) -> None:
        """`start` is the fit to data whose blanks have been filled in roughly."""
        self._design, self._responses, self._random = start.design, start.responses, random
        groups, sqrt_weights = start.sample.groups(), start.sample.sqrt_weights()
        order = np.arange(start.n) if groups is None else np.argsort(groups, kind="stable")
        starts = None if groups is None else np.flatnonzero(np.diff(groups[order], prepend=-1))
        self.positions = start.sample.positions()[order]
        self._blanks = {name: np.flatnonzero(mask[order]) for name, mask in blanks.items()}
        self._settings = {
            name: values.copy() for name, values in start.design.settings(start.data, self.positions).items()
        }
        y = np.column_stack([start.data[name].values[self.positions] for name in start.responses])
        self._centre, self._scale = (
            y.mean(axis=0) * start.design.intercept,
            np.where(y.std(axis=0) > 0, y.std(axis=0), 1),
        )
        self._y = (y - self._centre) / self._scale
        self._given_weights = np.ones(start.n) if sqrt_weights is None else sqrt_weights[order] ** 2
        self._to_basis = start.r_inverse * np.sqrt(self._given_weights.sum())
        self._given_weights /= self._given_weights.mean()
        self._weights = self._given_weights
        self._model = Regression(random, starts)
        self._predictors = {
            name: Regression(random, None if name in start.design.factors else starts)
            for name in blanks
            if name in self._settings
        }
        self._units = {name: (values.mean(), values.std() or 1.0) for name, values in self._settings.items()}
        self._columns = {name: self._as_columns(name) for name in self._settings}
        unknown = np.column_stack([blanks.get(name, np.zeros(start.n, bool))[order] for name in start.responses])
        self._incomplete = np.flatnonzero(unknown.any(axis=1))
        self._patterns, self._pattern = np.unique(~unknown[self._incomplete], axis=0, return_inverse=True)

    def drawn(self, name: str) -> tuple[Indices, NDArray[Any]]:
        """The dataset's rows where a column is blank, and the numbers, or the factor's levels, now drawn for them."""
        rows = self._blanks[name]
        if name in self._settings:
            return self.positions[rows], self._settings[name][rows]
        j = self._responses.index(name)
        return self.positions[rows], self._y[rows, j] * self._scale[j] + self._centre[j]

    def sweep(self) -> None:
        basis = self._design.matrix(self._settings, len(self._y)) @ self._to_basis
        # The weights are scaled to suit the last covariance, so the two would drift together without this anchor.
        model = self._model.draw(basis, self._y, self._weights / self._weights.mean())
        residuals = self._y - basis @ model.coefficients - model.offsets
        whitener = np.linalg.inv(np.linalg.cholesky(model.covariance)).T
        self._weigh_by_spread(basis, residuals @ whitener)
        self._draw_responses(residuals, model.covariance)
        coefficients, targets = self._to_basis @ model.coefficients @ whitener, (self._y - model.offsets) @ whitener
        for name in self._predictors:
            self._draw_predictor(name, coefficients, targets)

    def _weigh_by_spread(self, basis: Floats, white: Floats) -> None:
        """Else a group that varies more would be given values that vary too little."""
        sizes = np.sqrt(np.vecdot(white, white) * self._given_weights)
        orthonormal = basis.T * np.sqrt(self._given_weights / len(sizes))
        weights = self._given_weights / relative_spread(spread_trend(orthonormal, sizes[None]), orthonormal)[0] ** 2
        self._weights = weights * np.mean(weights * sizes**2 / self._given_weights) ** -1 * white.shape[1]

    def _draw_responses(self, residuals: Floats, covariance: Floats) -> None:
        """A fresh row of errors, corrected by regression to agree with those that were observed."""
        rows, seen = self._incomplete, self._patterns[self._pattern]
        fresh = self._random.normal(size=seen.shape) @ np.linalg.cholesky(covariance).T
        fresh /= np.sqrt(self._weights[rows, None])
        among_seen = np.where(
            self._patterns[:, :, None] & self._patterns[:, None, :], covariance, np.eye(len(covariance))
        )
        gaps = np.where(seen, residuals[rows] - fresh, 0)
        correction = (np.linalg.inv(among_seen)[self._pattern] @ gaps[..., None])[..., 0] @ covariance
        self._y[rows] += np.where(seen, 0, fresh + correction - residuals[rows])

    def _draw_predictor(self, name: str, coefficients: Floats, targets: Floats) -> None:
        rows, (centre, unit) = self._blanks[name], self._units[name]
        others = np.hstack([np.ones((len(targets), 1)), *(each for key, each in self._columns.items() if key != name)])

        def misfit(candidates: NDArray[Any]) -> Floats:
            """Rows × candidates × responses: the standard normal errors that each candidate would leave."""
            settings = {key: values[rows].repeat(candidates.shape[1]) for key, values in self._settings.items()}
            fitted = self._design.matrix(settings | {name: candidates.ravel()}, candidates.size) @ coefficients
            return np.asarray(
                (targets[rows, None] - fitted.reshape(*candidates.shape, -1)) * np.sqrt(self._weights[rows, None, None])
            )

        if name in self._design.factors:
            odds = self._log_odds(name, others[:, 1:])
            drawn = self._pick(np.tile(np.arange(odds.shape[1]), (len(rows), 1)), odds, misfit)
        else:
            prior = self._predictors[name].draw(others, self._columns[name], np.ones(len(others)))
            mean = centre + unit * (others[rows] @ prior.coefficients + prior.offsets[rows])
            drawn = self._number(name, mean, unit * float(np.sqrt(prior.covariance[0, 0])), misfit)
        self._settings[name][rows] = drawn
        self._columns[name] = self._as_columns(name)

    def _number(self, name: str, mean: Floats, sd: float, misfit: Callable[[Floats], Floats]) -> Floats:
        """Where the model is a straight line in it, its posterior is normal. Otherwise it is resampled by weight."""
        if any(block.powers.get(name, 1) > 1 for block in self._design.blocks):
            candidates = mean + sd * self._random.normal(size=(len(mean), CANDIDATES))
            candidates[:, 0] = self._settings[name][self._blanks[name]]
            return self._pick(candidates, np.zeros(1), misfit)
        errors = misfit(mean + np.array([0, sd]))
        slope = errors[:, 0] - errors[:, 1]
        precision = 1 + np.vecdot(slope, slope)
        standard = np.vecdot(slope, errors[:, 0]) / precision + self._random.normal(size=len(mean)) / np.sqrt(precision)
        return np.asarray(mean[:, 0] + sd * standard)

    def _log_odds(self, name: str, others: Floats) -> Floats:
        """Of each level in each blank row, by linear discriminant analysis of the other predictors."""
        levels = np.eye(len(self._design.factors[name].levels))[self._settings[name]]
        odds = np.log(self._random.gamma(levels.sum(axis=0) + 0.5)) + np.zeros((len(self._blanks[name]), 1))
        if others.size:
            classes = self._predictors[name].draw(levels, others, np.ones(len(levels)))
            whitener = np.linalg.inv(np.linalg.cholesky(classes.covariance)).T
            odds -= np.square((others[self._blanks[name], None] - classes.coefficients) @ whitener).sum(axis=2) / 2
        return np.asarray(odds)

    def _pick(self, candidates: NDArray[Any], log_odds: Floats, misfit: Callable[[Floats], Floats]) -> NDArray[Any]:
        merit = log_odds - np.square(misfit(candidates)).sum(axis=2) / 2 + self._random.gumbel(size=candidates.shape)
        return np.asarray(candidates[np.arange(len(candidates)), merit.argmax(axis=1)])

    def _as_columns(self, name: str) -> Floats:
        values, (centre, unit) = self._settings[name], self._units[name]
        if factor := self._design.factors.get(name):
            return np.asarray(np.eye(len(factor.levels))[values, 1:])
        return np.asarray((values[:, None] - centre) / unit)
