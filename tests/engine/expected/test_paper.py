"""The tables that a manuscript prints."""

import numpy as np

from mvlr_engine.results.paper.regression import regression_table
from tests.engine.expected.cases import Case
from tests.engine.expected.compare import assert_close, assert_matrix, assert_table, covers
from tests.engine.expected.test_coefficients import peers, to_standard
from tests.engine.expected.textbook import correlation_of
from tests.samples import synthetic


@covers("regression")
def test_the_regression_table_is_that_of_statsmodels(case):
    book, blank = case.book.at_means, [np.nan] * 3
    each, predicted = peers(book), book.cross_validated[0]

    def column(values):
        return np.hstack([[*one, *blank] for one in values])

    expected = {
        "response": np.repeat(book.responses, book.k + 3),
        "coefficient": [*book.names, "R²", "Adjusted R²", "Cross-validated R²"] * book.m,
        "estimate": np.hstack(
            [[*peer.params, peer.rsquared, peer.rsquared_adj, r2] for peer, r2 in zip(each, predicted, strict=True)]
        ),
        "std_error": column(peer.bse for peer in each),
        "standardized": column((book.b * to_standard(book)).T),
        "ci_low": column(peer.conf_int(book.alpha)[:, 0] for peer in each),
        "ci_high": column(peer.conf_int(book.alpha)[:, 1] for peer in each),
        "p": column(peer.pvalues for peer in each),
    }
    assert_table(case.table("regression"), expected)


def test_models_side_by_side_are_blank_where_they_lack_a_term():
    frame = synthetic(60)
    small, large = Case(frame.head(40), ["b"]), Case(frame, ["a", "b"])
    table = regression_table([("Few", small.analysis.fit), ("All", large.analysis.fit)])
    assert list(table["coefficient"][:5]) == ["(Intercept)", "b", "a", "R²", "Adjusted R²"]
    assert_close(table["estimate_1"][:4], [*small.book.b[:, 0], np.nan, small.book.r2[0]])
    assert_close(table["estimate_2"][:4], [*large.book.b[[0, 2, 1], 0], large.book.r2[0]])
    assert {"Few: n = 40.", "All: n = 60."} < set(table.footnotes)


@covers("sigma_matrix")
def test_sigma_has_covariances_below_and_correlations_above(case):
    book = case.book
    expected = np.tril(book.s) + np.triu(correlation_of(book.s), 1)
    assert_matrix(case.table("sigma_matrix"), book.responses, book.responses, expected)
