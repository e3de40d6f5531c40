"""Tests of whether a curve would fit better: powers of the fitted values (Ramsey's RESET), or a predictor's square."""

from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.diagnostics.statistics.outcome import Outcome
from mvlr_engine.diagnostics.statistics.residuals import scaled, summed, times_sqrt_weights, unit_columns
from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.fitting.rows import project_design
from mvlr_engine.inference.errors.units import unit_count
from mvlr_engine.support.algebra import group_sums, ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail

STAGE = "Checking linearity"
ALIASED = 1e-14  # of a curve's sum of squares
CANCELLED, LOST = 1e-5, 1e-10  # a difference under these shares of its terms has too few digits, or none


@dataclass(frozen=True, eq=False)
class Curves:
    """The candidates: the square of each response's fitted values, then of each predictor, then the fitted cubes."""

    directions: Floats
    """The unit combination of the fit's basis that gives each thing to be raised to a power."""
    along: Floats | None = None
    """k × curves: the part of each that the model has already, if it is to be taken out."""

    def on(self, fit: LeastSquares, span: slice) -> tuple[Floats, Floats]:
        """Qᵀ and the weighted curves, for some rows."""
        basis = project_design(fit, span)
        straight = self.directions.T @ basis[fit.design.intercept :]
        curves = np.empty((len(straight) + fit.m, basis.shape[1]))
        np.multiply(straight, times_sqrt_weights(fit, straight, span), out=curves[: -fit.m])
        np.multiply(curves[: fit.m], straight[: fit.m], out=curves[-fit.m :])
        basis = times_sqrt_weights(fit, basis, span)
        return basis, curves if self.along is None else curves - self.along.T @ basis

    def sums(self, fit: LeastSquares) -> list[Floats]:
        """Their products with Q, with themselves, squares with cubes, and with the residuals."""

        def tally(span: slice) -> list[Floats]:
            basis, curves = self.on(fit, span)
            mixed = np.vecdot(curves[: fit.m], curves[-fit.m :])
            return [basis @ curves.T, np.vecdot(curves, curves), mixed, np.dot(curves, scaled(fit, span).T)]

        return summed(fit, tally, 3 * fit.xy.width, STAGE)


@dataclass(frozen=True, eq=False)
class Curvature:
    """Each array is (1 + predictors) × m, with RESET first. `raw` is the share of the residual variation explained."""

    predictors: tuple[str, ...]
    tests: Outcome
    curves: Curves
    slopes: Floats
    """(2 + predictors) × m: the coefficients of the fitted square, of each predictor's, and of the fitted cube."""

    def test(self, index: int) -> Outcome:
        each = self.tests
        f, p, df1, df2 = (np.asarray(values)[index] for values in (each.statistic, each.p, each.df1, each.df2))
        reason = "there are too few rows" if df1.any() else "the model already has every curve that it could add"
        return Outcome(f, p, df1, df2, reason=reason)

    def inflation(self, fit: LeastSquares, tests: Indices, responses: Indices) -> Floats:
        """How many times too large some F ratios are, because the residuals are widest just where the curve is."""
        places, groups = np.arange(len(tests)), fit.sample.groups()
        mix = np.zeros((len(tests), len(self.predictors) + 2 * fit.m))
        mix[places, np.where(tests, fit.m + tests - 1, responses)] = self.slopes[tests, responses]
        mix[places, responses - fit.m] = np.where(tests, 0, self.slopes[-1, responses])

        def tally(span: slice) -> list[Floats]:
            bends = mix @ self.curves.on(fit, span)[1]
            rest = scaled(fit, span)[responses] - bends
            by_group = np.empty(0) if groups is None else group_sums(bends * rest, groups[span], unit_count(fit))
            return [np.vecdot(bends**2, rest**2), np.vecdot(bends, bends), np.vecdot(rest, rest), by_group]

        both, bends, rest, by_group = summed(fit, tally, 2 * fit.xy.width + 3 * len(tests), STAGE)
        if groups is not None:
            both = np.maximum(
                both, np.vecdot(by_group, by_group) * unit_count(fit) / max(unit_count(fit) - fit.rank, 2)
            )
        return np.fmax(ratio(fit.n * both, bends * rest), 1)


@cached
def curvature_tests(fit: LeastSquares) -> Curvature:
    """The F of adding each square, or the fitted square and cube, to the model."""
    m, terms = fit.m, set(fit.model.terms)
    straight = (b for b in fit.design.blocks if len(b.term) == 1 and b.powers and b.term * 2 not in terms)
    columns = {b.term[0]: b.columns.start for b in straight if fit.unaliased[b.columns.start]}
    directions = np.hstack([fit.model_effects, fit.r_factor[fit.design.intercept :, list(columns.values())]])
    curves, left, mixed, with_residuals = _beyond_the_model(fit, Curves(unit_columns(directions)))

    # Each fitted cube is taken after its square; every other curve stands alone.
    precision = 1 / np.where(left > 0, left, np.inf)
    overlap = mixed * precision[:m]
    cube_left = left[-m:] - overlap * mixed
    cube_precision = (left[-m:] > 0) / np.where(cube_left > LOST * left[-m:], cube_left, np.inf)
    square, cube = with_residuals[:m].diagonal(), with_residuals[-m:].diagonal()
    products = np.vstack([square, with_residuals[m:-m], cube - overlap * square])
    precisions = np.vstack([precision[:m], np.repeat(precision[m:-m, None], m, axis=1), cube_precision])
    slopes = products * precisions
    explained, df1 = (slopes * products)[:-1] / fit.n, (precisions[:-1] > 0).astype(float)
    explained[0] += slopes[-1] * products[-1] / fit.n
    df1[0] += cube_precision > 0
    slopes[0] -= slopes[-1] * overlap

    df2 = np.where((df1 > 0) & (df1 < fit.df) & (fit.sigma() > 0), fit.df - df1, np.nan)
    f = ratio(explained, df1) * df2 / np.maximum(1 - explained, 1e-15)
    return Curvature(tuple(columns), Outcome(f, f_tail(f, df1, df2), df1, df2, raw=explained), curves, slopes)


def _beyond_the_model(fit: LeastSquares, whole: Curves) -> tuple[Curves, Floats, Floats, Floats]:
    """What is left of the curves once the model's part is taken out, and its sums. An aliased curve has 0 left.

    Subtracting sums does this in one pass. If that cancels too much of a fitted curve, a second subtracts row by row.
    """
    m = fit.m
    along, sizes, mixed, with_residuals = whole.sums(fit)
    left: Floats
    curves = replace(whole, along=along)
    left, mixed = sizes - sum_of_squares(along), mixed - np.sum(along[:, :m] * along[:, -m:], axis=0)
    if (left[:m] * left[-m:] - mixed**2 >= CANCELLED * sizes[:m] * sizes[-m:]).all():
        return curves, left * (left > LOST * sizes), mixed, with_residuals
    _, left, mixed, with_residuals = curves.sums(fit)
    return curves, left * (left > ALIASED * sizes), mixed, with_residuals
