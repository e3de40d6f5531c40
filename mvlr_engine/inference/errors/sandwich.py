"""Errors that trust only the independence of rows (HC3) or of groups (CR2)."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.rows import FULL_LEVERAGE, inflation
from mvlr_engine.inference.errors.closed_form import ClosedForm, DfForm, symmetric_root
from mvlr_engine.inference.errors.interface import Errors, Fault, JointTest
from mvlr_engine.inference.errors.local_spread import local_sigma, spread_trends
from mvlr_engine.inference.errors.sign_flip import FEWEST_UNITS, bundled, pillai_whitener, sign_flip_test
from mvlr_engine.inference.errors.units import Units, over_units, unit_count
from mvlr_engine.inference.linear_test import LinearHypothesis
from mvlr_engine.support.algebra import ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import added_up
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail
from mvlr_engine.support.notes import counted
from mvlr_engine.support.progress import checkpoint

EXACT_WORK, EXACT_UNITS = 1e10, 20_000
MOST_SUMS = 4_000_000
FEWEST_CARRIERS, PLENTY = 2.5, 50  # units that bear on a hypothesis, counted as if they bore on it equally


class Sandwich(Errors[LeastSquares]):
    power: float
    """Residuals are inflated by (I − H)^−power, to undo their shrinking in the fit."""

    def describe_tests(self, fit: LeastSquares) -> str:
        return f"sign-flip tests of the {'groups' if fit.model.cluster_by else 'rows'}' contributions"

    def variances(self, fit: LeastSquares, directions: Floats) -> tuple[Floats, Floats]:
        """Σ(l·Qᵤᵀ(I − Hᵤᵤ)^−power·rᵤ)² over the units u, with Satterthwaite's degrees of freedom."""
        step = max(1, MOST_SUMS // fit.rank**2) if _has_exact_df(fit) else MOST_SUMS
        parts = [
            self._variances(fit, directions[start : start + step]) for start in range(0, max(len(directions), 1), step)
        ]
        variances, df = map(np.vstack, zip(*parts, strict=True))
        rounding = 1e-20 * np.outer(sum_of_squares(directions.T), fit.covariance().diagonal())
        return np.where(variances > rounding, variances, np.nan), df

    def _variances(self, fit: LeastSquares, directions: Floats) -> tuple[Floats, Floats]:
        """The variance is a quadratic form in the errors. With its matrix Γ, df = (tr Γ)²/tr Γ²."""
        exact = _has_exact_df(fit)

        def tally(units: Units) -> list[Floats]:
            along = units.along * inflation(units.leverage, self.power)
            squares = along * along
            if units.starts is None:
                variances = squares @ np.square(units.residuals).T
            else:
                variances = np.square(units.products(along, units.residuals)).sum(axis=2)
            fitted = units.sums(squares * units.leverage)
            diagonal = units.sums(squares) - fitted
            reach = units.products(along, units.basis) if exact else np.empty((0, 0, 0))
            lone = np.square(units.along[:, units.leverage >= FULL_LEVERAGE]).sum(axis=1)
            return [
                variances,
                lone,
                diagonal.sum(axis=1),
                np.vecdot(diagonal, diagonal),
                np.vecdot(fitted, fitted),
                reach @ reach.mT,
            ]

        width = len(directions) * (1 + exact * fit.rank + fit.m * bool(fit.model.cluster_by))
        variances, lone, trace, diagonal, fitted, reach = added_up(over_units(fit, tally, width, directions))
        variances[lone > 1e-14 * sum_of_squares(directions.T)] = np.nan
        if exact:
            return variances, ratio(trace**2, diagonal + np.square(reach).sum(axis=(1, 2)) - fitted)[:, None]
        # Among so many units, what Γ has off its diagonal costs about one degree of freedom.
        return variances, np.maximum(ratio(trace**2, diagonal) - 1, 1)[:, None]

    def covariance(self, fit: LeastSquares, hypothesis: LinearHypothesis) -> Floats:
        def tally(units: Units) -> list[Floats]:
            along = units.along * inflation(units.leverage, self.power)
            scores = units.products(along, hypothesis.combined(units.residuals)).reshape(hypothesis.effects.size, -1)
            lone = units.along[:, units.leverage >= FULL_LEVERAGE]
            return [scores @ scores.T, lone @ lone.T]

        products, lone = added_up(over_units(fit, tally, hypothesis.effects.size, hypothesis.directions))
        # What rests on one unit left no residual, so the others' spread stands in for its own.
        return products + np.kron(lone, hypothesis.combined(hypothesis.combined(fit.covariance()).T))

    def _test_several(self, fit: LeastSquares, hypotheses: Sequence[LinearHypothesis]) -> list[JointTest]:
        """What is flipped is the residuals of the model under the hypothesis, fitted with the units' precisions.

        Fitted without, a small group with a wide spread would pull that model its way, and be judged too far out.
        """
        given, (unscaled, shift) = hypotheses, _weighted_fit(fit)
        hypotheses = [each.about(pillai_whitener(each)) for each in given]
        directions, gaps = [unscaled], []
        for each in hypotheses:
            pulls = each.directions @ unscaled
            whitener = np.linalg.inv(np.linalg.cholesky(pulls @ each.directions.T))
            directions += [each.directions, whitener @ pulls]
            gaps.append(whitener @ (each.effects + each.directions @ each.combined(shift.T).T))
        ends = np.cumsum([len(each) for each in directions[:-1]])

        def scores(units: Units) -> list[Floats]:
            """For each hypothesis, each unit's scores, and its share in the variance: as it spreads, and by design."""
            found, residuals = [], units.residuals - shift.T @ units.basis
            influence, *parts = np.split(units.along, ends)
            leverage = np.einsum("ij,ij->j", influence, units.basis)
            for each, gap, along, freed in zip(hypotheses, gaps, parts[::2], parts[1::2], strict=True):
                restricted = each.combined(residuals) + gap.T @ freed
                restricted *= inflation(units.precision * (leverage - sum_of_squares(freed)), 0.5)
                found += [
                    units.products(along, restricted),
                    units.sums(sum_of_squares(along) / np.array([units.precision, np.ones_like(units.precision)])),
                ]
            return found

        def test(plain: LinearHypothesis, whitened: LinearHypothesis, scores: Floats, shares: Floats) -> JointTest:
            checkpoint("Testing")
            carriers, by_design = (shares.sum(axis=1) ** 2 / np.vecdot(shares, shares)).tolist()
            if max(carriers, by_design) < FEWEST_CARRIERS:
                return JointTest(withheld=_too_few(fit))
            found = sign_flip_test(whitened.effects.ravel(), scores)
            return found._replace(p=min(found.p, self._bound(fit, plain, carriers))) if carriers < PLENTY else found

        sizes = [size for each in hypotheses for size in (each.effects.size, 2)]
        found = bundled(over_units(fit, scores, sum(sizes), np.vstack(directions)), sizes, unit_count(fit))
        return list(map(test, given, hypotheses, found[::2], found[1::2]))

    def _bound(self, fit: LeastSquares, hypothesis: LinearHypothesis, carriers: float) -> float:
        """A few units have few ways to flip, however large the effect. This cautious p lets a large one be found.

        It is four times that of Σt²/tr cov(t) on F(1, carriers − 1), as if all the restrictions were one.
        """
        spare = (fit.df - hypothesis.effects.shape[1] + 1) / fit.df
        f = ratio(spare * np.vdot(hypothesis.effects, hypothesis.effects), self.covariance(fit, hypothesis).trace())
        return 4 * float(f_tail(f, 1, carriers - 1))

    def why_no_tests(self, fit: LeastSquares) -> str:
        return _too_few(fit) if unit_count(fit) < FEWEST_UNITS else ""

    def new_spread(self, fit: LeastSquares, directions: Floats) -> Floats:
        return local_sigma(fit, directions)

    def closed_form(self, fit: LeastSquares) -> ClosedForm | None:
        """tr Γ and tr Γ², as in `_variances`, are linear and quadratic in the products of a direction's entries."""
        k = fit.rank

        def tally(units: Units) -> list[Floats]:
            scale = inflation(units.leverage, self.power)
            parts = (scale**2 * (1 - units.leverage), scale**2 * units.leverage, scale)
            diagonal, fitted, reach = (
                units.products(units.basis * each, units.basis).reshape(k * k, -1) for each in parts
            )
            lone = np.array([np.count_nonzero(units.leverage >= FULL_LEVERAGE)], float)
            return [lone, diagonal.sum(axis=1), diagonal @ diagonal.T - fitted @ fitted.T, reach @ reach.T]

        lone, trace, squares, reach = added_up(over_units(fit, tally, 4 * k * k))
        if lone.any() or not _has_exact_df(fit):
            return None
        reach = reach.reshape(k, k, k, k).transpose(0, 2, 1, 3).reshape(k * k, -1)
        trends, scales = spread_trends(fit)
        df = DfForm.of(trace, squares + reach @ reach.T)
        return ClosedForm(scales[:-1], trends[:-1].T, symmetric_root(self.effect_covariances(fit)), df)

    def describe_new(self, fit: LeastSquares) -> str:
        return "A new observation's spread follows the trend in the residuals' size with the predictors."


class HC3(Sandwich):
    name = "HC3"
    allows_for = frozenset({Fault.UNEQUAL_SPREAD, Fault.NOT_NORMAL})
    power = 1.0

    def describe(self, fit: LeastSquares) -> str:
        return "Standard errors allow for unequal spread (HC3), with Satterthwaite's degrees of freedom."


class Clustered(Sandwich):
    name = "cluster-robust"
    allows_for = frozenset({Fault.GROUPED, Fault.UNEQUAL_SPREAD, Fault.NOT_NORMAL})
    power = 0.5

    def describe(self, fit: LeastSquares) -> str:
        groups = f"{counted(unit_count(fit), 'group')} by {fit.model.cluster_by}"
        return f"Standard errors allow for the {groups} (cluster-robust, CR2), with Satterthwaite's degrees of freedom."


def _too_few(fit: Fit) -> str:
    units = f"groups by {fit.model.cluster_by}" if fit.model.cluster_by else "rows"
    return f"Too few {units} bear on it for a joint test to say anything."


def _has_exact_df(fit: Fit) -> bool:
    return fit.rank > 0 and unit_count(fit) <= min(EXACT_UNITS, EXACT_WORK / fit.rank**3)


@cached
def _weighted_fit(fit: LeastSquares) -> tuple[Floats, Floats]:
    """(QᵀΩQ)⁻¹ for the units' precisions Ω, and how far weighting by them moves the effects."""

    def tally(units: Units) -> list[Floats]:
        weighted = units.basis * np.sqrt(units.precision)
        return [np.dot(weighted, weighted.T), weighted @ (units.residuals * np.sqrt(units.precision)).T]

    gram, along = added_up(over_units(fit, tally, fit.rank))
    unscaled = np.linalg.inv(gram)
    return unscaled, unscaled @ along
