"""HC3 and CR2 errors, with n × n matrices. The units are the groups, or else the rows."""

from functools import cached_property

import numpy as np
import statsmodels.api as sm
from scipy import stats

from tests.engine.expected.sign_flip import sign_flip_p
from tests.engine.expected.textbook import Claim, Textbook, matrix_power


class Sandwich(Textbook):
    @cached_property
    def member(self):
        """Units × rows: 1 where the row is the unit's."""
        units = self.rows[self.options["cluster_by"]] if "cluster_by" in self.options else self.rows.index
        return 1.0 * (np.unique(units)[:, None] == units.to_numpy())

    @cached_property
    def own_hat(self):
        """H, less all that joins two units."""
        return self.hat * (self.member.T @ self.member)

    @cached_property
    def influence(self):
        """V·Xᵀ·(I − Hᵤᵤ)^−1 for HC3, or to the power −½ for CR2."""
        power = -0.5 if "cluster_by" in self.options else -1
        return self.v @ (self.root_w * self.x).T @ matrix_power(np.eye(self.n) - self.own_hat, power)

    def covariance(self, claim):
        scores = unit_scores(claim.left @ self.influence, self.r @ claim.right, self.member)
        return scores @ scores.T

    def df_of(self, row):
        """Bell and McCaffrey's: the variance is |G·errors|², so df = (tr GGᵀ)²/tr (GGᵀ)²."""
        g = (self.member * (row @ self.influence)) @ (np.eye(self.n) - self.hat)
        return np.full(self.m, np.trace(g @ g.T) ** 2 / np.sum((g @ g.T) ** 2))

    def spread_trend(self, sizes):
        """The spread at any design rows, by a gamma regression of the residuals' sizes, shrunk by 1 − 1/F."""
        sizes = sizes / np.sqrt(1 - self.h)
        found = sm.GLM(sizes, self.x, sm.families.Gamma(sm.families.links.Log())).fit()
        f = np.var(self.x @ found.params) / (self.k - 1) / (np.var(sizes / found.mu) / self.df)
        slopes = found.params * max(1 - 1 / f, 0)
        scale = np.sqrt(np.mean((sizes / np.exp(self.x @ slopes)) ** 2))
        return lambda x: scale * np.exp(x @ slopes)

    @cached_property
    def spreads(self):
        return [self.spread_trend(np.abs(each)) for each in self.r.T]

    def new_variance(self, row):
        return np.array([spread(row) ** 2 for spread in self.spreads])

    @cached_property
    def precision(self):
        """For each row, one over its unit's mean variance."""
        variance = self.spread_trend(np.linalg.norm(self.r / self.sigma, axis=1))(self.x) ** 2
        return self.member.T @ (self.member.sum(axis=1) / (self.member @ variance))

    @cached_property
    def principal_rows(self):
        """Each unit's rows, rotated to the eigenvectors of its own block of H."""
        axes = np.zeros((self.n, self.n))
        for own in self.member > 0:
            axes[np.ix_(own, own)] = np.linalg.eigh(self.hat[np.ix_(own, own)])[1]
        return axes.T @ (self.root_w * self.x), axes.T @ (self.root_w * self.y)

    def flipped(self, claim):
        """The estimates, and the scores of the residuals under the claim, both whitened by L·V·Lᵀ and by E + H."""
        (x, y), left, weights = self.principal_rows, claim.left, self.precision
        v = np.linalg.inv(x.T @ np.diag(weights) @ x)
        free, pull = v @ x.T @ np.diag(weights) @ y, v @ left.T @ np.linalg.inv(left @ v @ left.T)
        restricted = y @ claim.right - x @ (free @ claim.right - pull @ claim.gap(free))
        leverage = weights * np.diag(x @ (v - pull @ left @ v) @ x.T)

        by_rows = matrix_power(left @ self.v @ left.T, -0.5)
        t = by_rows @ claim.gap(self.b)
        by_columns = matrix_power(claim.right.T @ self.sscp @ claim.right + t.T @ t, -0.5)
        residuals = restricted @ by_columns / np.sqrt(1 - leverage)[:, None]
        return (t @ by_columns).ravel(), unit_scores(by_rows @ left @ self.v @ x.T, residuals, self.member)

    def test_several(self, claim):
        return {"p": min(sign_flip_p(*self.flipped(claim)), self.bound(claim))}

    def bound(self, claim):
        """Where under 50 units carry the estimates: four times the p of Σt²/tr cov(t), on F(1, carriers − 1)."""
        by_rows = matrix_power(claim.left @ self.v @ claim.left.T, -0.5)
        by_columns = matrix_power(claim.right.T @ self.sscp @ claim.right, -0.5)
        along = by_rows @ claim.left @ self.v @ (self.root_w * self.x).T
        shares = self.member @ (np.sum(along**2, axis=0) / self.precision)
        carriers, t = shares.sum() ** 2 / np.sum(shares**2), by_rows @ claim.gap(self.b) @ by_columns
        f = np.sum(t**2) / np.trace(self.covariance(Claim(by_rows @ claim.left, claim.right @ by_columns)))
        return 4 * stats.f.sf(f * (self.df - len(by_columns) + 1) / self.df, 1, carriers - 1) if carriers < 50 else 1


def unit_scores(influence, residuals, member):
    """Restrictions × units."""
    return np.einsum("ai,ic->aci", influence, residuals).reshape(-1, len(residuals)) @ member.T
