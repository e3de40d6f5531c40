"""Contrasts, effect sizes and slopes, against statsmodels' fit of the same formula."""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from patsy import build_design_matrices, dmatrix
from scipy import optimize, stats

from tests.engine.expected.cases import WITH_FACTORS
from tests.engine.expected.compare import Drawn, assert_figure, assert_table, covers, guide
from tests.engine.expected.textbook import holm, parts

CONTRASTS = [{"factor": "g", "first": ["p", "r"], "second": "q"}, {"factor": "g"}]
WEIGHTS = {
    "g: p & r against q": [0.5, -1, 0.5],
    "g: linear trend": [-0.5, 0, 0.5],
    "g: quadratic trend": [0.5, -1, 0.5],
}


class Formula:
    def __init__(self, case):
        self.rows = case.frame.drop(case.excluded).dropna()
        self.alpha = 1 - case.options.get("confidence", 0.95)
        powers = [Counter(parts(term)) for term in case.terms]
        right = " + ".join(
            ":".join(name if k == 1 else f"I({name}**{k})" for name, k in each.items()) for each in powers
        )
        right += "" if case.options.get("intercept", True) else " - 1"
        weights = self.rows.w if "weights" in case.options else 1
        self.fits = {name: smf.wls(f"{name} ~ {right}", self.rows, weights=weights).fit() for name in case.responses}
        self.design = dmatrix(right, self.rows).design_info

    def row(self, **at):
        """Averaged over the levels of the factors that are not given."""
        usual = {name: [self.rows[name].mean()] for name in "ab"} | {"g": list("pqr"), "h": list("uv")}
        values = usual | {name: [value] for name, value in at.items()}
        grid = pd.DataFrame(itertools.product(*values.values()), columns=list(values))
        return np.asarray(build_design_matrices([self.design], grid)[0]).mean(axis=0)

    def slope(self, name, **at):
        """A central difference is exact for a quadratic."""
        mean = self.rows[name].mean()
        return self.row(**{name: mean + 0.5}, **at) - self.row(**{name: mean - 0.5}, **at)

    def test(self, response, row):
        found = self.fits[response].t_test(row)
        low, high = found.conf_int(self.alpha)[0]
        numbers = (found.effect, found.sd, found.tvalue, found.df_denom, found.pvalue, low, high)
        keys = ("estimate", "std_error", "t", "df", "p", "ci_low", "ci_high")
        return dict(zip(keys, (np.asarray(each).item() for each in numbers), strict=True))

    def span(self, name):
        return np.linspace(self.rows[name].min(), self.rows[name].max(), 41)

    def boundaries(self, response, predictor, moderator):
        """Johnson and Neyman's quadratic: where slope² = t*²·variance."""
        fit, start = self.fits[response], self.slope(predictor, **{moderator: 0})
        rows = np.array([self.slope(predictor, **{moderator: 1}) - start, start])
        square = np.outer(rows @ fit.params, rows @ fit.params)
        square -= stats.t.isf(self.alpha / 2, fit.df_resid) ** 2 * rows @ fit.cov_params().to_numpy() @ rows.T
        roots, (low, *_, high) = np.roots([square[0, 0], 2 * square[0, 1], square[1, 1]]), self.span(moderator)
        return [low, *sorted(root.real for root in roots if not root.imag and low < root.real < high), high]


@covers("contrasts", "contrast_tests", cases=("plain", "weighted", "slopes by group"))
def test_a_contrast_weighs_the_marginal_means(case):
    book, case = Formula(case), case.changed(contrasts=CONTRASTS)
    rows = {name: weights @ np.array([book.row(g=level) for level in "pqr"]) for name, weights in WEIGHTS.items()}
    expected = pd.DataFrame(
        {"contrast": name, "response": response, **book.test(response, row)}
        for name, row in rows.items()
        for response in case.responses
    )
    assert_table(case.table("contrasts"), expected.assign(p_holm=holm(expected.p.to_numpy())))

    residuals = np.column_stack([fit.wresid for fit in book.fits.values()])
    df, m = expected.df[0], len(case.responses)
    correlation = residuals.T @ residuals / np.outer(*[np.linalg.norm(residuals, axis=0)] * 2)
    t = expected.t.to_numpy().reshape(-1, m)
    hotelling = np.sum(t @ np.linalg.inv(correlation) * t, axis=1)
    f = hotelling * (df - m + 1) / (df * m)
    joint = {"wilks": 1 / (1 + hotelling / df), "f": f, "df1": m, "df2": df - m + 1, "p": stats.f.sf(f, m, df - m + 1)}
    assert_table(case.table("contrast_tests"), {"contrast": list(rows), **joint})


@covers("cohens_d", cases=WITH_FACTORS)
def test_cohens_d_is_a_difference_in_residual_standard_deviations(case):
    book, expected = Formula(case), []
    for name, levels in case.book.levels.items():
        for (a, b), (response, fit) in itertools.product(itertools.combinations(sorted(levels), 2), book.fits.items()):
            found, sigma = book.test(response, book.row(**{name: a}) - book.row(**{name: b})), np.sqrt(fit.scale)
            d = found["estimate"] / sigma
            error = np.hypot(found["std_error"] / sigma, d / np.sqrt(2 * fit.df_resid))
            low, high = stats.t.interval(1 - book.alpha, fit.df_resid, d, error)
            expected.append(
                {"contrast": f"{name}: {a} against {b}", "response": response, "d": d, "ci_low": low, "ci_high": high}
            )
    assert_table(case.table("cohens_d"), expected)


@covers("partial_eta2")
def test_the_interval_of_partial_eta_squared_inverts_the_noncentral_f(case):
    tests, alpha = case.table("univariate_tests").to_frame(), 1 - case.options.get("confidence", 0.95)

    def end(test, tail):
        def excess(centrality):
            return stats.ncf.sf(test.f, test.df1, test.df2, centrality) - tail

        centrality = 0 if excess(1e-9) > 0 else optimize.brentq(excess, 1e-9, 5 * test.f * test.df1 + 100)
        return centrality / (centrality + test.df1 + test.df2 + 1)

    ends = {
        key: [end(test, tail) for test in tests.itertuples()]
        for key, tail in (("ci_low", alpha / 2), ("ci_high", 1 - alpha / 2))
    }
    expected = tests[["term", "response", "partial_eta2"]].assign(**ends)
    assert_table(case.table("partial_eta2"), expected, slack={"ci_low": 2e-4, "ci_high": 2e-4})


@covers("slope_plot", cases=("slopes by group", "in sequence"))
def test_the_slope_plot_draws_the_fitted_response_at_each_value_of_the_moderator(case):
    book, by_group = Formula(case), "g" in case.terms
    x = book.span("a")

    def line(fit, **at):
        own = book.rows.a[book.rows.g == at["g"]] if by_group else book.rows.a
        drawn = x[(x > own.min() - np.diff(x)[0] + 1e-12) & (x < own.max() + np.diff(x)[0] - 1e-12)]
        return Drawn("Line", x=drawn, y=[book.row(a=each, **at) @ fit.params for each in drawn])

    spread = book.rows.b.mean() + np.array([-1, 0, 1]) * book.rows.b.std()
    places = [{"g": level} for level in "pqr"] if by_group else [{"b": each} for each in spread]
    figure = case.figure("slope_plot", slope="a by g" if by_group else "a by b")
    assert_figure(figure, [[line(fit, **at) for at in places] for fit in book.fits.values()])


@pytest.mark.parametrize("strength", [0, 0.6])
@covers("slope_regions", "slope_region_plot", cases=("in sequence",))
def test_the_regions_end_at_the_roots_of_johnson_and_neymans_quadratic(case, strength):
    case = case.changed(case.frame.eval(f"y1 = y1 + {strength} * (a - 3) * (b - 5) * 3"))
    book, expected = Formula(case), []
    for response, (predictor, moderator) in itertools.product(case.responses, ["ab", "ba"]):
        for low, high in itertools.pairwise(book.boundaries(response, predictor, moderator)):
            found = book.test(response, book.slope(predictor, **{moderator: (low + high) / 2}))
            sign = "positive" if found["ci_low"] > 0 else "negative" if found["ci_high"] < 0 else "not clear of 0"
            names = {"response": response, "predictor": predictor, "moderator": moderator, "sign": sign}
            expected.append(names | {"low": low, "high": high, "rows": book.rows[moderator].between(low, high).sum()})
    assert not strength or {each["sign"] for each in expected} == {"positive", "negative", "not clear of 0"}
    assert_table(case.table("slope_regions"), expected, slack={"low": 1e-6, "high": 1e-6})

    def layers(response):
        at = book.span("b")
        found = pd.DataFrame(book.test(response, book.slope("a", b=each)) for each in at)
        cuts = [Drawn("Guide", 1e-6, value=each, vertical=True) for each in book.boundaries(response, "a", "b")[1:-1]]
        band = Drawn("Band", x=at, low=found.ci_low, high=found.ci_high)
        return [guide(0), band, Drawn("Line", x=at, y=found.estimate), *cuts]

    assert_figure(case.figure("slope_region_plot", slope="a by b"), list(map(layers, case.responses)))
