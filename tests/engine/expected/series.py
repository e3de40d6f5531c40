"""Autoregressive errors by REML and generalised least squares, with each response's n × n covariance."""

import numpy as np
import pandas as pd
from scipy import linalg, optimize, signal
from statsmodels.tools.numdiff import approx_hess3
from statsmodels.tsa.statespace.tools import constrain_stationary_univariate

from tests.engine.expected.sign_flip import sign_flip_p
from tests.engine.expected.textbook import Textbook, f_test, matrix_power


def autocovariance(phi, first, second):
    """Between two sets of times, for innovations of variance 1, from the moving-average form."""
    lags = np.abs(np.subtract.outer(first, second)).astype(int)
    psi = signal.lfilter([1], [1, *-phi], np.eye(1, 2000)[0])
    return signal.fftconvolve(psi, psi[::-1])[len(psi) - 1 :][lags]


class GLS:
    """One response's fit at a given φ, to weighted rows in time order. x and r are whitened."""

    def __init__(self, x, y, times, phi):
        self.phi, lower = phi, np.linalg.cholesky(autocovariance(phi, times, times))
        self.x, white = (linalg.solve_triangular(lower, each, lower=True) for each in (x, y))
        self.v = np.linalg.inv(self.x.T @ self.x)
        self.influence = self.v @ self.x.T
        self.b = self.influence @ white
        self.r, self.h, df = white - self.x @ self.b, np.diag(self.x @ self.influence), len(x) - len(self.v)
        self.covariance = self.r @ self.r / df * self.v
        self.deviance = df * np.log(self.r @ self.r) + 2 * np.log(np.diag(lower)).sum() - np.linalg.slogdet(self.v)[1]


def reml(x, y, times, order):
    """The fit of least deviance, and how its covariance moves for one standard error of φ along each axis."""

    def at(free):
        return GLS(x, y, times, constrain_stationary_univariate(free))

    best = optimize.minimize(lambda free: at(free).deviance, np.zeros(order), method="L-BFGS-B", tol=1e-12).x
    steps = matrix_power(approx_hess3(best, lambda free: at(free).deviance) / 2, -0.5)
    return at(best), np.array([(at(best + 1e-4 * e).covariance - at(best - 1e-4 * e).covariance) / 2e-4 for e in steps])


class Series(Textbook):
    """A row's time is its value in the order column, or else its position. Rows are held in time order."""

    def __init__(self, rows, responses, terms, **options):
        rows = rows.sort_values(options["order_by"]) if "order_by" in options else rows
        super().__init__(rows, responses, terms, **options)
        self.times = np.asarray(rows[options["order_by"]] if "order_by" in options else rows.index)
        x, y = self.root_w * self.x, self.root_w * self.y
        self.fits, self.moves = zip(
            *(reml(x, each, self.times, options["autoregressive"]) for each in y.T), strict=True
        )
        self.b, self.r = np.transpose([each.b for each in self.fits]), np.transpose([each.r for each in self.fits])
        self.sscp = self.r.T @ self.r
        self.s = self.sscp / self.df
        self.shortfall = 1 + 2 * options["autoregressive"] / self.df  # of the variance, as a joint test takes it

    def covariance(self, claim):
        """cov(bⱼ, bₗ) = σⱼₗ·AⱼAₗᵀ."""
        along = np.array([claim.left @ each.influence for each in self.fits])
        every = np.einsum("jai,lbi,jl->ajbl", along, along, self.s)
        return np.einsum("ajbl,jc,ld->acbd", every, claim.right, claim.right).reshape(claim.size, -1)

    def df_of(self, row):
        """2/var(ln variance): σ̂² gives 2/ν of that, and φ the rest, by the delta method."""
        noise = [
            np.sum((row @ moves @ row / (row @ fit.covariance @ row)) ** 2)
            for fit, moves in zip(self.fits, self.moves, strict=True)
        ]
        return 2 / (2 / self.df + np.array(noise))

    def test_several(self, claim):
        """McKeon's F for the Hotelling-Lawley trace W/ν, with fewer degrees of freedom for the doubt about φ."""
        (q, p), nu = claim.gap(self.b).shape, self.df
        orthonormal = np.linalg.solve(np.linalg.cholesky(claim.left @ self.v @ claim.left.T), claim.left)
        extra = np.mean([1 / self.df_of(row)[claim.right.any(axis=1)] for row in orthonormal]) - 1 / nu
        df2 = 4 + (p * q + 2) / ((nu + q - p - 1) * (nu - 1) / ((nu - p - 3) * (nu - p)) - 1)
        f = self.wald(claim) / self.shortfall / nu / (p * q * (df2 - 2) / (df2 * (nu - p - 1)))
        return f_test(f * (1 - 2 * extra * (1 - 1 / p)), p * q, 1 / (1 / df2 + extra / p))

    def forecast(self, point, time):
        """A row given all before it: its mean, that mean's error and df, and its variance about the mean."""
        (row,), weight = self.design(pd.DataFrame([point])), point.get(self.options.get("weights"), 1)
        before = self.times < time
        x, y, times = (self.root_w * self.x)[before], (self.root_w * self.y)[before], self.times[before]

        def one(j, phi):
            along = autocovariance(phi, times, time)
            pull = np.linalg.solve(autocovariance(phi, times, times), along)
            centre, error, df = (each[j] for each in self.estimate(row - pull @ x / np.sqrt(weight)))
            left = self.s[j, j] * (autocovariance(phi, 0, 0) - pull @ along) / weight
            return centre + pull @ y[:, j] / np.sqrt(weight), error, df, left

        return np.transpose([one(j, each.phi) for j, each in enumerate(self.fits)])


class SeriesHC3(Series):
    def scores(self, claim, residuals):
        """Restrictions × rows."""
        along = np.array([claim.left @ each.influence for each in self.fits])
        return np.einsum("jai,ji,jc->aci", along, residuals, claim.right).reshape(claim.size, -1)

    def covariance(self, claim):
        scores = self.scores(claim, [each.r / (1 - each.h) for each in self.fits])
        return scores @ scores.T

    def df_of(self, row):
        """What uneven shares in the variance cost, added to what φ costs. A residual's variance is σ²(1 − h)."""
        shares = np.array([(row @ each.influence) ** 2 / (1 - each.h) for each in self.fits])
        rows_that_count = shares.sum(axis=1) ** 2 / (shares**2).sum(axis=1)
        return 1 / (1 / (rows_that_count - 1) + 1 / super().df_of(row) - 1 / self.df)

    def test_several(self, claim):
        """Each response is refitted with the least change in L·B, in units of its σ, that meets the claim."""

        def restricted(fit, gap):
            pull = fit.x @ fit.v @ claim.left.T @ np.linalg.inv(claim.left @ fit.v @ claim.left.T)
            return (fit.r + pull @ gap) / np.sqrt(1 - fit.h + np.diag(pull @ claim.left @ fit.influence))

        gap, whitener = claim.gap(self.b), matrix_power(super().covariance(claim), -0.5)
        weighted = np.diag(self.s)[:, None] * claim.right
        residuals = list(map(restricted, self.fits, weighted @ np.linalg.solve(claim.right.T @ weighted, gap.T)))
        return {
            "p": sign_flip_p(whitener @ gap.ravel() / np.sqrt(self.shortfall), whitener @ self.scores(claim, residuals))
        }
