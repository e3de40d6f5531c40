"""Simple slopes, and the tests of lack of fit and of equal slopes."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from tests.engine.expected.cases import CHOSEN_ERRORS, SANDWICHES, SERIES, Case
from tests.engine.expected.compare import assert_near, assert_table, covers
from tests.engine.expected.test_chosen_errors import by_response, estimates, share
from tests.engine.expected.textbook import Claim, f_test, residuals_of
from tests.samples import synthetic


@covers("simple_slopes", cases=["slopes by group", "in sequence", *CHOSEN_ERRORS])
def test_a_simple_slope_is_the_derivative_of_the_marginal_mean(case):
    """A central difference is exact for a square."""
    book = case.book
    (pair,) = (term for term in case.terms if isinstance(term, list) and len(set(term)) == 2)

    def row(held, at):
        levels = book.levels | {name: [level] for name, level in held.items()}
        grid = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
        return book.design(grid.assign(**dict(book.rows[book.numbers].mean()) | at)).mean(axis=0)

    def slopes(predictor, moderator):
        centre, values = book.rows[predictor].mean(), book.rows[moderator]
        if moderator in book.levels:
            places = [(level, np.nan, {moderator: level}, {}) for level in book.levels[moderator]]
        else:
            at = {"low": -1, "mean": 0, "high": 1}
            places = [(name, x := values.mean() + sd * values.std(), {}, {moderator: x}) for name, sd in at.items()]
        for name, value, held, at in places:
            rise = row(held, at | {predictor: centre + 0.5}) - row(held, at | {predictor: centre - 0.5})
            yield estimates(book, rise, predictor=predictor, moderator=moderator, at=name).assign(value=value)

    expected = pd.concat(each for names in (pair, pair[::-1]) if names[0] in book.numbers for each in slopes(*names))
    assert_table(case.table("simple_slopes"), expected.drop(columns=["t", "df"]), share=share(case))


@pytest.mark.covers("lack_of_fit")
@pytest.mark.parametrize("options", [{}, {"weights": "w"}], ids=str)
def test_lack_of_fit_compares_the_model_with_a_mean_for_each_setting(options):
    frame = synthetic(60, 3).round({"a": 0})
    case, weights = Case(frame, ["a", "h", ["a", "a"]], **options), frame.w if options else 1.0
    frame = frame.assign(setting=frame.a.astype(str) + frame.h)

    def row(response, press, total):
        fits = (
            smf.wls(f"{response} ~ {right}", frame, weights=weights).fit() for right in ("a + h + I(a**2)", "setting")
        )
        test = anova_lm(*fits).iloc[1]
        return {"response": response, "predicted_r2": 1 - press / total} | f_test(test.F, test.df_diff, test.df_resid)

    assert_table(case.table("lack_of_fit"), list(map(row, case.responses, case.book.press, np.diag(case.book.total))))


def enlarged(case, products):
    """The fit with all the products, and what each of them alone adds to the model."""
    book = case.book.refit(terms=[*case.terms, *products])
    ours = book.root_w * book.design(book.rows, case.terms)
    added = (book.root_w * book.design(book.rows, [product])[:, 1:] for product in products)
    return book, [Claim(residuals_of(each, ours).T @ (book.root_w * book.x), np.eye(book.m)) for each in added]


@covers("equal_slopes", cases=["classical", *SANDWICHES, *SERIES])
def test_equal_slopes_tests_each_missing_product_by_the_chosen_errors(case):
    products = [["b", "h"], ["a", "g"], ["b", "g"]]
    book, claims = enlarged(case, products)
    expected = pd.concat(
        by_response(book, claim).assign(predictor=number, factor=factor, response=book.responses)
        for (number, factor), claim in zip(products, claims, strict=True)
    )
    assert_table(case.table("equal_slopes"), expected.drop(columns="wilks"), share=2 * share(case, joint=True))


@covers(cases=list(SANDWICHES | SERIES))
def test_effects_at_the_means_have_the_chosen_errors(case):
    book = case.book.at_means
    expected = pd.concat(estimates(book, row) for row in np.eye(book.k)).sort_values("response", kind="stable")
    for key in expected.columns[1:]:
        assert_near(case.table("effects_at_means"), expected, key, share(case))
