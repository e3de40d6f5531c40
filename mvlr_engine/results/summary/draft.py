"""A draft of the methods and results, made from the numbers, for the user to edit. It claims no cause."""

import numpy as np

from mvlr_engine.analysis import Analysis
from mvlr_engine.diagnostics.card import Verdict, report_card
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import goodness
from mvlr_engine.inference.linear_test import WILKS
from mvlr_engine.inference.robust import hac_lags, term_wald_tests
from mvlr_engine.inference.terms import term_labels, term_statistics
from mvlr_engine.results.common import remarks
from mvlr_engine.results.formatting import Style, alpha_text, format_number, p_phrase
from mvlr_engine.results.summary.headline import whole_model_test
from mvlr_engine.results.summary.record import PROGRAM
from mvlr_engine.support.notes import counted, listed

MOST_NAMED = 8


def methods_and_results(analysis: Analysis) -> list[str]:
    """Three paragraphs: what was done, what was found, and how far it can be trusted."""
    fit = analysis.fit
    return [" ".join(sentences) for sentences in (_methods(fit), _results(fit), _checks(fit))]


def _methods(fit: Fit) -> list[str]:
    model, terms = fit.model, term_labels(fit)[1:]
    how = f"least squares weighted by {model.weights}" if model.weights else "ordinary least squares"
    sentences = [
        f"We fitted a {'multivariate ' * (fit.m > 1)}linear regression of {listed(fit.responses, MOST_NAMED)} on "
        f"{listed(terms, MOST_NAMED) or 'a constant alone'}{'' if model.intercept else ', with no intercept,'} "
        f"by {how}, in {PROGRAM}.",
        *remarks.reference_levels(fit),
    ]
    if omissions := [str(each) for each in fit.sample.omissions]:
        sentences.append(f"Of {len(fit.data):,} rows, {fit.n:,} were used. The rest were {listed(omissions)}.")
        if reasons := list(dict.fromkeys(each.reason for each in fit.data.exclusions if each.reason)):
            sentences.append(f"The grounds for exclusion were: {listed(reasons)}.")
    else:
        sentences.append(f"All {counted(fit.n, 'row')} were used.")
    errors = {
        "classical": "",
        "HC3": "Standard errors are robust to unequal variance (HC3).",
        "HAC": f"Standard errors allow for autocorrelation (Newey-West, {counted(hac_lags(fit.n), 'lag')}).",
    }[model.standard_errors]
    test = "robust Wald tests" if errors else "Wilks' Λ" if fit.m > 1 else "F tests"
    testing = (
        f"Terms were tested with {test} (Type {model.sum_of_squares}) at α = {alpha_text(model.alpha)}, "
        "with no adjustment for the number of terms."
    )
    return [*sentences, *[errors] * bool(errors), *[testing] * bool(terms), *remarks.aliasing(fit).sentences]


def _results(fit: Fit) -> list[str]:
    if withheld := remarks.singular_error(fit).sentences:
        return list(withheld)
    if not len(fit.model_effects):
        return ["The model has only the means, so there is no association to test."]
    outcome = fit.responses[0] if fit.m == 1 else "the responses"
    test, p = whole_model_test(fit)
    if np.isnan(p):
        overall = "The model as a whole could not be tested."
    elif p < fit.model.alpha:
        overall = f"The model as a whole was associated with {outcome}, {test}."
    else:
        overall = f"There was no clear evidence that the model as a whole was associated with {outcome}, {test}."
    return [overall, _explained(fit), *_terms(fit, outcome), "These are associations; the model does not show cause."]


def _explained(fit: Fit) -> str:
    r2, name = goodness(fit).r2, "R²" if fit.design.intercept else "The uncentred R²"

    def share(j: int) -> str:
        return f"{format_number(r2[j], Style.FRACTION)} for {fit.responses[j]}"

    if fit.m > MOST_NAMED:
        return f"{name} ranged from {share(int(r2.argmin()))} to {share(int(r2.argmax()))}."
    return f"{name} was {listed([share(j) for j in range(fit.m)], MOST_NAMED)}."


def _terms(fit: Fit, outcome: str) -> list[str]:
    labels = term_labels(fit)
    if len(labels) < 3:
        return []
    if fit.model.standard_errors == "classical":
        tests = term_statistics(fit)
        f, df1, df2, p = (each[:, WILKS] for each in (tests.f, tests.df1, tests.df2, tests.p))
    else:
        wald = term_wald_tests(fit)
        f, df1, df2, p = wald.f, wald.df1, wald.df2, wald.p

    def with_test(i: int) -> str:
        df = ", ".join(format_number(each[i], Style.COUNT) for each in (df1, df2))
        size = format_number(term_statistics(fit).partial_eta2[i, WILKS], Style.FRACTION)
        return f"{labels[i]}, F({df}) = {format_number(f[i], Style.STATISTIC)}, {p_phrase(p[i])}, partial η² = {size}"

    def series(places: list[int]) -> str:
        more = [f"and {len(places) - MOST_NAMED:,} more"] if len(places) > MOST_NAMED else []
        return "; ".join([*map(with_test, places[:MOST_NAMED]), *more])

    order = (1 + np.argsort(p[1:], kind="stable")).tolist()
    clear, unclear = [i for i in order if p[i] < fit.model.alpha], [i for i in order if p[i] >= fit.model.alpha]
    untested = [labels[i] for i in order if np.isnan(p[i])]
    given = "the terms before it" if fit.model.sum_of_squares == "I" else "the other terms"
    sentences = (
        (clear, f"Allowing for {given}, there was evidence of an association with {outcome} for {series(clear)}."),
        (unclear, f"There was no clear evidence for {series(unclear)}."),
        (untested, f"No test was possible for {listed(untested)}."),
    )
    return [sentence for some, sentence in sentences if some]


def _checks(fit: Fit) -> list[str]:
    card = report_card(fit)

    def titles(verdict: Verdict) -> str:
        return listed([check.title.lower() for check in card if check.verdict is verdict], len(card))

    sentences = [
        f"The check of {check.title.lower()} {outcome}. {check.message}"
        for verdict, outcome in ((Verdict.PROBLEM, "failed"), (Verdict.CAUTION, "called for caution"))
        for check in card
        if check.verdict is verdict
    ]
    if passed := titles(Verdict.OK):
        sentences.append(f"No concern arose in checking {passed}.")
    if unchecked := titles(Verdict.NOT_CHECKED):
        sentences.append(f"We could not check {unchecked}.")
    return sentences
