"""The Covariance tab."""

import numpy as np
import pytest
from scipy import stats

from tests.engine.expected.cases import CASES, SEVERAL_RESPONSES, TRUSTED
from tests.engine.expected.compare import Drawn, assert_figure, assert_table, covers, fixed, fraction, p_text, words
from tests.engine.expected.textbook import correlation_of, holm


def adjusted_p(book):
    """Each pair's t test of its correlation, on ν − 1 degrees of freedom, with Holm's adjustment."""
    upper, p = np.triu_indices(book.m, 1), np.full((book.m, book.m), np.inf)
    r = correlation_of(book.s)[upper]
    p[upper] = holm(2 * stats.t.sf(np.abs(r) * np.sqrt((book.df - 1) / (1 - r**2)), book.df - 1))
    return np.minimum(p, p.T)


@covers("residual_covariance")
def test_each_pair_has_its_sscp_covariance_and_correlation(case):
    book, table = case.book, case.table("residual_covariance")
    keys = {"row": np.repeat(book.responses, book.m), "column": book.responses * book.m}
    values = {"sscp": book.sscp, "covariance": book.s, "correlation": correlation_of(book.s)}
    assert_table(table, keys | {key: matrix.ravel() for key, matrix in values.items()})
    assert f"divided by {book.df} degrees" in words(table)


@covers("covariance_heatmap")
def test_each_view_of_the_heatmap_is_coloured_by_the_correlation(case):
    book, correlation = case.book, correlation_of(case.book.s)
    marked = (adjusted_p(book) < book.alpha) & (case in [CASES[name] for name in TRUSTED])
    for show, values in {"Covariance": book.s, "Correlation": correlation, "SSCP": book.sscp}.items():
        expected = Drawn("Heatmap", values=values, shade=correlation, marked=marked)
        assert_figure(case.figure("covariance_heatmap", show=show), expected)


@pytest.mark.parametrize("pair", [(0, 1), (0, 2), (1, 2)])
def test_a_pair_is_marked_just_when_alpha_passes_its_holm_adjusted_p(pair):
    plain = CASES["plain"]
    p = adjusted_p(plain.book)[pair]
    for alpha in (p * 0.999, p * 1.001):
        figure = plain.changed(confidence=1 - alpha).figure("covariance_heatmap")
        assert figure.body.marked[pair] == figure.body.marked[pair[::-1]] == (p < alpha)


@covers(cases=[name for name in SEVERAL_RESPONSES if name in TRUSTED])
def test_the_sentence_gives_bartletts_test_and_the_strongest_pair(case):
    book, lead, r = case.book, case.figure("covariance_heatmap").lead, correlation_of(case.book.s)
    statistic, df = -(book.df - (2 * book.m + 5) / 6) * np.log(np.linalg.det(r)), book.m * (book.m - 1) // 2
    p = stats.chi2.sf(statistic, df)
    a, b = max(zip(*np.triu_indices(book.m, 1), strict=True), key=lambda pair: abs(r[pair]))
    verdict = "is not" if p < book.alpha else "may be"
    assert lead.startswith(f"Σ {verdict} diagonal (Bartlett's χ²({df}) = {fixed(statistic)}, {p_text(p)})")
    assert (f"{book.responses[a]} and {book.responses[b]}, r = {fraction(r[a, b])}." in lead) == (p < book.alpha)


def test_sigma_is_not_tested_while_the_tests_cannot_be_trusted():
    case = CASES["no intercept"]
    figure = case.figure("covariance_heatmap")
    assert (adjusted_p(case.book) < case.book.alpha).any()
    assert not figure.body.marked.any() and "Bartlett" not in words(figure)
