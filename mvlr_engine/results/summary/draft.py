"""A draft of the methods and results, made from the numbers, for the user to edit. It claims no cause."""

import numpy as np

from mvlr_engine.diagnostics.card import Verdict, check_titles, invalidating_problem, report_card
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.inference.coefficients import goodness_of_fit
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.linear_test import WILKS
from mvlr_engine.inference.terms import term_labels, term_manova, term_tests, whole_model_test
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.scales import scale_sentences
from mvlr_engine.results.formatting import Style, alpha_text, format_number
from mvlr_engine.results.summary.headline import written_out
from mvlr_engine.results.summary.record import PROGRAM
from mvlr_engine.support.notes import counted, listed

MOST_NAMED = 8


def methods_and_results(fit: Fit) -> list[str]:
    """Three paragraphs: what was done, what was found, and how far it can be trusted."""
    return [" ".join(sentences) for sentences in (_methods(fit), _results(fit), _checks(fit))]


def _methods(fit: Fit) -> list[str]:
    model, terms = fit.model, term_labels(fit)[1:]
    errors, kind = errors_of(fit), "generalised" if model.autoregressive else "" if model.weights else "ordinary"
    how = f"{kind} least squares{f' weighted by {model.weights}' if model.weights else ''}".strip()
    sentences = [
        f"We fitted a {'multivariate ' if fit.m > 1 else ''}linear regression "
        f"of {listed(fit.responses, MOST_NAMED)} on "
        f"{listed(terms, MOST_NAMED) or 'a constant alone'}{'' if model.intercept else ', with no intercept,'} "
        f"by {how}, in {PROGRAM}.",
        *remarks.reference_levels(fit),
        *scale_sentences(fit),
    ]
    if omissions := [str(each) for each in fit.sample.omissions]:
        sentences.append(f"Of {len(fit.data):,} rows, {fit.n:,} were used. The rest were {listed(omissions)}.")
        if reasons := list(dict.fromkeys(each.reason for each in fit.data.exclusions if each.reason)):
            sentences.append(f"The grounds for exclusion were: {listed(reasons)}.")
    else:
        sentences.append(f"All {counted(fit.n, 'row')} were used.")
    if not errors.is_classical:
        sentences.append(errors.describe(fit))
    if terms and not errors.why_no_tests(fit):
        sentences.append(
            f"Terms were tested with {errors.describe_tests(fit)} (Type {model.sum_of_squares}) "
            f"at α = {alpha_text(model.alpha)}, with no adjustment for the number of terms."
        )
    return [*sentences, *remarks.aliasing(fit).sentences]


def _results(fit: Fit) -> list[str]:
    if withheld := remarks.singular_error(fit).sentences:
        return list(withheld)
    if not len(fit.model_effects):
        return ["The model has only the means, so there is no association to test."]
    outcome = fit.responses[0] if fit.m == 1 else "the responses"
    if problem := invalidating_problem(fit):
        return [
            f"No test is reported, because {problem.concern}, and the tests cannot be trusted until that is mended.",
            _explained(fit),
        ]
    whole = whole_model_test(fit)
    test, p = written_out(whole), whole.p
    if np.isnan(p):
        overall = f"The model as a whole could not be tested. {whole.withheld}".strip()
    elif p < fit.model.alpha:
        overall = f"The model as a whole was associated with {outcome}, {test}."
    else:
        overall = f"There was no clear evidence that the model as a whole was associated with {outcome}, {test}."
    return [overall, _explained(fit), *_terms(fit, outcome), "These are associations; the model does not show cause."]


def _explained(fit: Fit) -> str:
    r2, name = goodness_of_fit(fit).r2, "R²" if fit.design.intercept else "The uncentred R²"
    name += " of the filtered rows" if fit.model.autoregressive else ""

    def share(j: int) -> str:
        return f"{format_number(r2[j], Style.FRACTION)} for {fit.responses[j]}"

    if fit.m > MOST_NAMED:
        return f"{name} ranged from {share(int(r2.argmin()))} to {share(int(r2.argmax()))}."
    return f"{name} was {listed([share(j) for j in range(fit.m)], MOST_NAMED)}."


def _terms(fit: Fit, outcome: str) -> list[str]:
    labels = term_labels(fit)
    if len(labels) < 3:
        return []
    tests = term_tests(fit)
    p = np.array([each.p for each in tests])

    def with_test(i: int) -> str:
        text = f"{labels[i]}, {written_out(tests[i]._replace(wilks=np.nan))}"
        if not isinstance(fit, LeastSquares):
            return text
        return f"{text}, partial η² = {format_number(term_manova(fit).partial_eta2[i, WILKS], Style.FRACTION)}"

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
    card, asked = report_card(fit), check_titles(fit)

    def titles(verdict: Verdict) -> str:
        return listed(
            [check.title.lower() for check in card if check.verdict is verdict and check.title in asked], len(card)
        )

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
