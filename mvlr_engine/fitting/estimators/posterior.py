"""Drawing the parameters of a normal regression from their posterior, with a random intercept for each group."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from mvlr_engine.support.arrays import Floats, Indices

RIDGE = 1e-8  # the columns are standardised, so this only keeps exact repeats from being singular


@dataclass(frozen=True, eq=False)
class Draw:
    coefficients: Floats
    offsets: Floats
    """Rows × outputs: each row's group effect, or zeros."""
    covariance: Floats


class Regression:
    """One step of a Gibbs sampler. With `starts`, the rows are sorted into groups that begin there."""

    def __init__(self, random: Generator, starts: Indices | None) -> None:
        self._random, self._starts = random, starts
        self._variances: tuple[Floats, Floats] | None = None
        """Within groups and between them, as last drawn."""

    def draw(self, x: Floats, y: Floats, weights: Floats) -> Draw:
        weighted, (rows, k) = x * weights[:, None], x.shape
        gram, along = weighted.T @ x + RIDGE * rows * np.eye(k), weighted.T @ y
        if self._starts is not None:
            return self._draw_with_groups(self._starts, x, y, weights, gram, along)
        lower = np.linalg.inv(np.linalg.cholesky(gram))
        estimate = lower.T @ (lower @ along)
        covariance = self._covariance(y - x @ estimate, weights, rows - k)
        noise = lower.T @ self._random.normal(size=estimate.shape) @ np.linalg.cholesky(covariance).T
        return Draw(estimate + noise, np.zeros(y.shape), covariance)

    def _draw_with_groups(
        self, starts: Indices, x: Floats, y: Floats, weights: Floats, gram: Floats, along: Floats
    ) -> Draw:
        """B is drawn with the group effects integrated out, on axes where both covariances are diagonal."""
        m, random = y.shape[1], self._random
        within, between = self._variances or (np.eye(m) / 2, np.eye(m) / 2)
        lower = np.linalg.cholesky(within)
        inverse = np.linalg.inv(lower)
        ratios, axes = np.linalg.eigh(inverse @ between @ inverse.T)
        to_axes, back = inverse.T @ axes, axes.T @ lower.T
        sums_x, sums_y = (np.add.reduceat(each * weights[:, None], starts) for each in (x, y @ to_axes))
        shrink = 1 / (1 / ratios.clip(1e-12) + np.add.reduceat(weights, starts)[:, None])
        precisions = np.linalg.cholesky(gram - (sums_x.T * shrink.T[:, None]) @ sums_x)
        targets = (along @ to_axes - sums_x.T @ (shrink * sums_y)).T[..., None]
        halfway = np.linalg.solve(precisions, targets) + random.normal(size=targets.shape)
        coefficients = np.linalg.solve(precisions.mT, halfway)[..., 0].T
        effects = (
            shrink * (sums_y - sums_x @ coefficients) + np.sqrt(shrink) * random.normal(size=shrink.shape)
        ) @ back
        offsets, coefficients = np.repeat(effects, np.diff(starts, append=len(x)), axis=0), coefficients @ back
        within = self._covariance(y - x @ coefficients - offsets, weights, len(x))
        # As if there were m more groups, together with a tenth of a row's variance; else it could stick at 0.
        prior = np.linalg.cholesky(within / 10).T
        self._variances = (
            within,
            self._covariance(np.vstack([effects, prior]), np.ones(len(starts) + m), len(starts) + m),
        )
        return Draw(coefficients, offsets, within)

    def _covariance(self, residuals: Floats, weights: Floats, df: int) -> Floats:
        """From the inverse Wishart distribution, by Bartlett's decomposition."""
        m = residuals.shape[1]
        scatter = (residuals.T * weights) @ residuals + RIDGE * np.eye(m)
        triangle = np.tril(self._random.normal(size=(m, m)), -1)
        np.fill_diagonal(triangle, np.sqrt(self._random.chisquare(max(df, m) - np.arange(m))))
        factor = np.linalg.solve(triangle, np.linalg.cholesky(scatter).T)
        covariance: Floats = factor.T @ factor
        return covariance + 1e-12 * float(covariance.trace()) * np.eye(m)
