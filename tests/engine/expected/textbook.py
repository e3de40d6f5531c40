"""Multivariate regression as the books write it, in dense NumPy. Nothing here comes from the product."""

import itertools
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats


def parts(term):
    """Each column of a term, with its power."""
    return Counter([term] if isinstance(term, str) else term)


def label(term):
    return " × ".join(name + {1: "", 2: "²"}[power] for name, power in parts(term).items())


def residuals_of(y, x):
    return y - x @ np.linalg.lstsq(x, y, rcond=1e-11)[0]


def roots_of(h, e):
    """The eigenvalues of E⁻¹H, largest first."""
    return np.sort(np.linalg.eigvals(np.linalg.solve(e, h)).real)[::-1]


def matrix_power(symmetric, power):
    values, axes = np.linalg.eigh(symmetric)
    return axes * values**power @ axes.T


def correlation_of(covariance):
    return covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))


def f_test(f, df1, df2):
    return {"f": f, "df1": df1, "df2": df2, "p": stats.f.sf(f, df1, df2)}


def rao(wilks, p, q, df):
    """Rao's F for Wilks' Λ on p responses, q hypothesis and `df` error degrees of freedom."""
    t = np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if p**2 + q**2 > 5 else 1
    df1, df2 = p * q, (df - (p - q + 1) / 2) * t - (p * q - 2) / 2
    return f_test((wilks ** (-1 / t) - 1) * df2 / df1, df1, df2)


def four_tests(h, e, q, df):
    """Pillai, Wilks, Hotelling-Lawley and Roy, each as a row of a table."""
    p, s = len(e), min(len(e), q)
    a, b, most = (abs(p - q) - 1) / 2, (df - p - 1) / 2, max(p, q)
    pillai, wilks = np.trace(h @ np.linalg.inv(h + e)), np.linalg.det(e) / np.linalg.det(h + e)
    lawley, roy = np.trace(h @ np.linalg.inv(e)), roots_of(h, e)[0]

    def row(test, value, odds, df1, df2):
        return {"test": test, "value": value, **f_test(odds * df2 / df1, df1, df2), "partial_eta2": odds / (1 + odds)}

    return [
        row("pillai", pillai, pillai / (s - pillai), s * (2 * a + s + 1), s * (2 * b + s + 1)),
        {"test": "wilks", "value": wilks, **rao(wilks, p, q, df), "partial_eta2": 1 - wilks ** (1 / s)},
        row("hotelling_lawley", lawley, lawley / s, s * (2 * a + s + 1), 2 * (s * b + 1)),
        row("roy", roy, roy, most, df - most + q),
    ]


def holm(p):
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(np.asarray(p)[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


class Claim(NamedTuple):
    """L·B·M = C."""

    left: np.ndarray
    right: np.ndarray
    target: np.ndarray | float = 0.0

    def gap(self, b):
        return self.left @ b @ self.right - self.target

    @property
    def size(self):
        return len(self.left) * self.right.shape[1]


class Textbook:
    """A model of full rank, fitted to complete rows. It takes the keys of `mvlr.Model`.

    x, y and w are the design, the responses and the weights; v = (XᵀWX)⁻¹; b the coefficients; e the residuals and
    r = √w·e; sscp = rᵀr; s = sscp/df; hat the n × n hat matrix and h its diagonal.

    The other kinds of errors override `covariance`, `df_of`, `test_several` and `new_variance`.
    """

    def __init__(self, rows, responses, terms, **options):
        self.rows, self.responses, self.terms, self.options = rows, list(responses), list(terms), options
        self.intercept, self.confidence = options.get("intercept", True), options.get("confidence", 0.95)
        self.alpha, self.labels = 1 - self.confidence, [label(term) for term in terms]
        self.predictors = list(dict.fromkeys(name for term in terms for name in parts(term)))
        self.numbers = [name for name in self.predictors if pd.api.types.is_numeric_dtype(rows[name])]
        self.levels = {name: sorted(set(rows[name])) for name in self.predictors if name not in self.numbers}
        self.names = ["(Intercept)"] * self.intercept + [name for term in terms for name in self.columns(rows, term)]

        self.x, self.y = self.design(rows), rows[self.responses].to_numpy()
        (self.n, self.k), self.m = self.x.shape, len(responses)
        self.df = self.n - self.k
        self.w = rows[options["weights"]].to_numpy() if "weights" in options else np.ones(self.n)
        self.root_w = np.sqrt(self.w)[:, None]
        self.v = np.linalg.inv(self.x.T @ np.diag(self.w) @ self.x)
        self.b = self.v @ self.x.T @ np.diag(self.w) @ self.y
        self.fitted = self.x @ self.b
        self.e = self.y - self.fitted
        self.r = self.root_w * self.e
        self.sscp = self.r.T @ self.r
        self.s = self.sscp / self.df
        self.sigma = np.sqrt(np.diag(self.s))
        self.hat = (self.root_w * self.x) @ self.v @ (self.root_w * self.x).T
        self.h = np.diag(self.hat)

        self.centred_y = self.centred(self.y)
        self.total = self.centred_y.T @ self.centred_y
        self.r2 = 1 - np.diag(self.sscp) / np.diag(self.total)
        self.press = ((self.r / (1 - self.h)[:, None]) ** 2).sum(axis=0)
        self.std_error = np.outer(np.sqrt(np.diag(self.v)), self.sigma)
        self.t = self.b / self.std_error
        self.p = 2 * stats.t.sf(np.abs(self.t), self.df)
        self.t_star = stats.t.ppf(1 - self.alpha / 2, self.df)

        self.distance = np.einsum("ij,jk,ik->i", self.r, np.linalg.inv(self.s), self.r)
        self.t_squared = self.distance / (1 - self.h)
        self.cooks = self.distance * self.h / (self.k * (1 - self.h) ** 2)
        deleted_variance = (np.diag(self.sscp) - self.r**2 / (1 - self.h)[:, None]) / (self.df - 1)
        self.studentised = self.r / np.sqrt(deleted_variance * (1 - self.h)[:, None])

        order = rows[options["order_by"]] if "order_by" in options else rows.index
        self.in_time = np.argsort(order.to_numpy(), kind="stable")

    def refit(self, rows=None, terms=None):
        rows, terms = self.rows if rows is None else rows, self.terms if terms is None else terms
        return type(self)(rows, self.responses, terms, **self.options)

    @cached_property
    def cross_validated(self):
        """R² and the error, leaving out single rows, or ten stretches of a long series."""
        is_series = "order_by" in self.options and self.n > 50
        x, y, squares = self.root_w * self.x, self.root_w * self.y, 0
        for out in np.array_split(self.in_time, 10 if is_series else self.n):
            b = np.linalg.lstsq(np.delete(x, out, 0), np.delete(y, out, 0))[0]
            squares += ((y[out] - x[out] @ b) ** 2).sum(axis=0)
        return 1 - squares / np.diag(self.total), np.sqrt(squares / self.w.sum())

    @cached_property
    def means(self):
        """Of each number, if some number is in a power or a product. Every lower term must be in the model."""
        products = (term for term in self.terms if parts(term).total() > 1)
        moved = self.options.get("test_at") != "zero" and any(set(term) & set(self.numbers) for term in products)
        return dict(self.rows[self.numbers].mean()) if moved else {}

    def about_means(self):
        return self.rows.assign(**{name: self.rows[name] - mean for name, mean in self.means.items()})

    @cached_property
    def at_means(self):
        """The fit to columns that were centred first."""
        return self.refit(self.about_means()) if self.means else self

    def centred(self, values):
        """Weighted, and about the weighted mean if the model has an intercept."""
        return self.root_w * (values - self.intercept * np.average(values, axis=0, weights=self.w))

    def columns(self, rows, term, sum_to_zero=False):
        """A term's columns by name. A model with no intercept has at most one factor, which keeps every level."""

        def coded(name, power):
            if name in self.numbers:
                return {label([name] * power): rows[name].to_numpy(float) ** power}
            reference = self.options.get("reference_levels", {}).get(name, self.levels[name][0])
            return {
                f"{name}[{level}]": 1.0 * (rows[name] == level).to_numpy()
                - sum_to_zero * (rows[name] == reference).to_numpy()
                for level in self.levels[name]
                if level != reference or not self.intercept
            }

        products = itertools.product(*(coded(*part).items() for part in parts(term).items()))
        return {" × ".join(name for name, _ in each): np.prod([x for _, x in each], axis=0) for each in products}

    def design(self, rows, terms=None, sum_to_zero=False):
        terms = self.terms if terms is None else terms
        columns = [x for term in terms for x in self.columns(rows, term, sum_to_zero).values()]
        return np.column_stack([np.ones((len(rows), int(self.intercept))), *columns])

    def hypothesis(self, term=None):
        """H and its degrees of freedom for a term, or for the whole model, by fitting with and without it."""
        if term is None:
            return self.total - self.sscp, self.k - self.intercept
        without, with_it = self.nested_designs(term)
        more, less = (residuals_of(self.root_w * self.y, self.root_w * x) for x in (without, with_it))
        return more.T @ more - less.T @ less, with_it.shape[1] - without.shape[1]

    def nested_designs(self, term):
        """Without a term, and with it. None stands for all the terms."""
        if term is None:
            return self.design(self.rows, []), self.x
        kind, others = self.options.get("sum_of_squares", "II"), [other for other in self.terms if other != term]
        after = {
            "I": self.terms[: self.terms.index(term)],
            "II": [other for other in others if not parts(term).items() <= parts(other).items()],
            "III": others,
        }[kind]
        return [self.design(self.about_means(), terms, kind == "III") for terms in (after, [*after, term])]

    def claim(self, term=None):
        """That X·B has no part along what a term adds."""
        without, with_it = (self.root_w * x for x in self.nested_designs(term))
        added = residuals_of(with_it[:, without.shape[1] :], without)
        return Claim(added.T @ (self.root_w * self.x), np.eye(self.m))

    def covariance(self, claim):
        """Of the entries of L·B·M, row by row."""
        return np.kron(claim.left @ self.v @ claim.left.T, claim.right.T @ self.s @ claim.right)

    def df_of(self, row):
        """Of row·B, for each response."""
        return np.full(self.m, self.df)

    def wald(self, claim):
        gap = claim.gap(self.b).ravel()
        return gap @ np.linalg.solve(self.covariance(claim), gap)

    def test(self, claim):
        """A single restriction has its t test, on the fewest degrees of freedom of the responses in it."""
        blank = dict.fromkeys(["wilks", "f", "df1", "df2"], np.nan)
        if claim.size > 1:
            return blank | self.test_several(claim)
        return blank | f_test(self.wald(claim), 1, self.df_of(claim.left[0])[claim.right[:, 0] != 0].min())

    def test_several(self, claim):
        gap, e = claim.gap(self.b), claim.right.T @ self.sscp @ claim.right
        wilks = np.linalg.det(e) / np.linalg.det(e + gap.T @ np.linalg.inv(claim.left @ self.v @ claim.left.T) @ gap)
        return {"wilks": wilks if len(e) > 1 else np.nan} | rao(wilks, len(e), len(gap), self.df)

    def new_variance(self, row):
        """Of a new observation of weight 1 about its mean, for each response."""
        return np.diag(self.s)

    def joint_tests(self, term=None):
        h, q = self.hypothesis(term)
        return four_tests(h, self.sscp, q, self.df)

    def wilks(self, term=None):
        return self.joint_tests(term)[1]

    def radius(self, responses, df=None):
        """Of Hotelling's region for so many responses."""
        df = self.df if df is None else df
        spare = df - responses + 1
        return np.sqrt(responses * df / spare * stats.f.ppf(self.confidence, responses, spare))

    def df_of_new(self, error, df, new):
        """For a mean's error and df, and a new observation's variance about it: the two parts are averaged in 1/df."""
        return (error**2 + new) / (error**2 / df + new / self.df)

    def intervals(self, centre, error, df, new, jointly=1):
        ci = error * self.radius(jointly, df)
        pi = np.sqrt(error**2 + new) * self.radius(jointly, self.df_of_new(error, df, new))
        return {"ci_low": centre - ci, "ci_high": centre + ci, "pi_low": centre - pi, "pi_high": centre + pi}

    def predict(self, points):
        """The predictions, the variance of each over σ², and that of a new observation."""
        points = pd.DataFrame(points)
        x = self.design(points)
        h = np.diag(x @ self.v @ x.T)
        return x @ self.b, h, h + 1 / np.asarray(points.get(self.options.get("weights"), 1.0))

    def averaged(self, **held):
        """The design row of a marginal mean: equal weights over the other factors, and numbers at their means."""
        levels = self.levels | {name: [level] for name, level in held.items()}
        grid = pd.DataFrame(itertools.product(*levels.values()), columns=list(levels))
        return self.design(grid.assign(**self.rows[self.numbers].mean())).mean(axis=0)

    def estimate(self, row):
        """row·B, its standard errors and their degrees of freedom."""
        return row @ self.b, np.sqrt(np.diag(self.covariance(Claim(row[None], np.eye(self.m))))), self.df_of(row)


def evidence(t, p):
    """The strength of a cell's colour or of an arrow: linear in log p, from 0 at p = .2 to ±1 at p = .0001."""
    return np.sign(t) * np.interp(np.log(p), np.log([1e-4, 0.2]), [1, 0])
