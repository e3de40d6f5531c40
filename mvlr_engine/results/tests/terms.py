"""The tests of each term: jointly, by response, and as the matrices behind them."""

import numpy as np

from mvlr_engine.fitting.fit import Fit, ratio, sum_of_squares
from mvlr_engine.inference.linear_test import TESTS
from mvlr_engine.inference.robust import MOST_RESTRICTIONS, WaldTests, term_wald_tests
from mvlr_engine.inference.terms import term_departures, term_labels, term_statistics
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.fields import (
    STATISTICS_FOOTNOTE,
    cycled,
    effect_size_field,
    ellipse,
    f_fields,
    matrix_fields,
    p_field,
    repeated,
    statistics_fields,
)
from mvlr_engine.results.common.options import RESPONSE_PAIR, response_pair
from mvlr_engine.results.entry import AnyEntry, Entry, Option, Section
from mvlr_engine.results.figure import MUTED, Axis, Figure, Line, Panel, Panels
from mvlr_engine.results.formatting import Style
from mvlr_engine.results.table import Field, Table, numbers, texts
from mvlr_engine.support.distributions import f_tail, holm, special

SUMS_OF_SQUARES = {
    "I": "Type I: each term is tested after those listed before it, so their order matters.",
    "II": "Type II: each term is tested after all others that do not contain it.",
    "III": "Type III: each term is tested after all others, with factors coded to sum to zero.",
}
MOST_ELLIPSES = 7


def _method(fit: Fit) -> remarks.Remarks:
    kind = fit.model.sum_of_squares
    method = remarks.Remarks((SUMS_OF_SQUARES[kind],)) + remarks.aliasing(fit)
    if any(not each.df for each in term_departures(fit)[1:]):
        method += remarks.Remarks(("A term that adds nothing to the others has no test.",))
    if kind == "III" and fit.rank < fit.design.width and fit.design.factors:
        method += remarks.Remarks(("With empty cells, Type III tests only part of each main effect. Prefer Type II.",))
    return method + remarks.uncentred(fit) if kind == "III" else method


def multivariate_tests(fit: Fit) -> Table:
    method, singular = _method(fit), remarks.singular_error(fit)
    fields = (
        texts("term", "Term", repeated(term_labels(fit), len(TESTS))),
        *statistics_fields(fit, term_statistics(fit)),
    )
    footnotes = (*method.sentences, STATISTICS_FOOTNOTE, *remarks.still_classical(fit))
    return Table(fields, footnotes, singular.remedies + method.remedies, lead=" ".join(singular.sentences))


def wald_fields(fit: Fit, tests: WaldTests) -> tuple[Field, ...]:
    return (
        numbers("chi2", "Wald χ²", tests.chi2, Style.STATISTIC, "The squared distance from the hypothesis, in errors."),
        *f_fields(tests.f, tests.df1, tests.df2),
        p_field(fit, tests.p),
    )


def wald_footnotes(fit: Fit, tests: WaldTests) -> tuple[str, ...]:
    method = (
        f"Wald tests of all responses together, with the {fit.model.standard_errors} covariance, in Hotelling's F form."
    )
    undefined = (
        f"A test is blank if it has more coefficients than residual degrees of freedom or than {MOST_RESTRICTIONS:,}, "
        "or if it rests on a single row."
    )
    return (method, undefined) if np.isnan(tests.p).any() else (method,)


def robust_tests(fit: Fit) -> Table:
    tests, singular = term_wald_tests(fit), remarks.singular_error(fit)
    fields = (texts("term", "Term", term_labels(fit)), *wald_fields(fit, tests))
    footnotes = (*wald_footnotes(fit, tests), SUMS_OF_SQUARES[fit.model.sum_of_squares])
    return Table(fields, footnotes, singular.remedies, lead=" ".join(singular.sentences))


def univariate_tests(fit: Fit) -> Table:
    departures, labels = term_departures(fit)[1:], term_labels(fit)[1:]
    df = np.array([each.df for each in departures], float)[:, None]
    ss = np.where(df > 0, np.array([sum_of_squares(each.effects) for each in departures]), np.nan)
    f = ratio(ss, df * fit.covariance().diagonal())
    p = f_tail(f, df, fit.df)
    fields = (
        texts("term", "Term", repeated(labels, fit.m)),
        texts("response", "Response", cycled(fit.responses, len(labels))),
        numbers("ss", "Sum of squares", ss, help="The variation in this response that the term accounts for."),
        *f_fields(f, np.repeat(df, fit.m), np.full(ss.size, fit.df)),
        numbers("p", "p", p, Style.P, "For this response alone."),
        p_field(fit, holm(p), "p_holm", "p (Holm)", "Adjusted for testing the term on every response."),
        effect_size_field(ratio(ss, ss + fit.sscp().diagonal())),
    )
    method = _method(fit)
    holm_note = "Holm's adjustment is across the responses, within each term."
    return Table(fields, (*method.sentences, holm_note, *remarks.still_classical(fit)), method.remedies)


def hypothesis_sscp(fit: Fit, term: str) -> Table:
    found = term_departures(fit)[term_labels(fit).index(term)]
    footnotes = (f"On {found.df:,} degrees of freedom.", SUMS_OF_SQUARES[fit.model.sum_of_squares])
    fields = matrix_fields("Response", fit.responses, fit.responses, found.sscp())
    return Table(fields, footnotes, title=f"Hypothesis SSCP (H) for {term}")


def error_sscp(fit: Fit) -> Table:
    return Table(
        matrix_fields("Response", fit.responses, fit.responses, fit.sscp()), (f"On {fit.df:,} degrees of freedom.",)
    )


def he_plot(fit: Fit, first: str, second: str) -> Figure:
    pair = response_pair(fit, first, second)
    centre = np.array([fit.sample.values(name).mean() for name in (first, second)])
    radius = np.sqrt(special().chdtri(2, 0.32))
    error = fit.covariance()[np.ix_(pair, pair)]
    terms = [
        (label, each.effects[:, pair].T @ each.effects[:, pair] / fit.df)
        for label, each in zip(term_labels(fit)[1:], term_departures(fit)[1:], strict=True)
        if each.df
    ]
    largest = sorted(terms, key=lambda term: -np.nansum(ratio(term[1].diagonal(), error.diagonal())))[:MOST_ELLIPSES]
    layers = (
        Line(*ellipse(centre, error, radius), MUTED, dashed=True),
        *(Line(*ellipse(centre, matrix, radius), colour) for colour, (_, matrix) in enumerate(largest)),
    )
    legend = (("Error", MUTED), *((label, colour) for colour, (label, _) in enumerate(largest)))
    footnotes = (
        "68% ellipses of H/ν and E/ν about the means. The larger a term's ellipse beside the error's, the larger its "
        "effect; its direction shows how it moves the two responses. A term with one degree of freedom is a line.",
        *([f"The {MOST_ELLIPSES} largest terms are shown."] if len(terms) > MOST_ELLIPSES else []),
    )
    return Figure(Panels((Panel(layers, Axis(first), Axis(second)),), legend=legend), footnotes)


def is_robust(fit: Fit) -> bool:
    return fit.model.standard_errors != "classical"


def _has_terms(fit: Fit) -> bool:
    return bool(fit.design.blocks)


def _has_ellipses(fit: Fit) -> bool:
    return _has_terms(fit) and fit.m > 1 and fit.df > 0


_HERE, _TERM = Section.TESTS, (Option("term", "Term", term_labels, default=1),)
ENTRIES: tuple[AnyEntry, ...] = (
    Entry("robust_tests", "Robust joint tests", _HERE, "Joint tests", Table, robust_tests, applies=is_robust),
    Entry("multivariate_tests", "Multivariate tests", _HERE, "Joint tests", Table, multivariate_tests),
    Entry("univariate_tests", "Tests by response", _HERE, "By response", Table, univariate_tests, applies=_has_terms),
    Entry("he_plot", "Hypothesis-error plot", _HERE, "H and E", Figure, he_plot, RESPONSE_PAIR, _has_ellipses),
    Entry("hypothesis_sscp", "Hypothesis SSCP (H)", _HERE, "H and E", Table, hypothesis_sscp, _TERM),
    Entry("error_sscp", "Error SSCP (E)", _HERE, "H and E", Table, error_sscp),
)
