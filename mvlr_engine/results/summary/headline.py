"""The verdict in a sentence, and the account of which rows were used."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.coefficients import goodness
from mvlr_engine.inference.linear_test import WILKS
from mvlr_engine.inference.robust import term_wald_tests
from mvlr_engine.inference.terms import term_statistics
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.fields import row_fields
from mvlr_engine.results.entry import AnyEntry, Entry, Section
from mvlr_engine.results.formatting import Style, format_number, p_phrase
from mvlr_engine.results.table import Table, numbers, texts


def whole_model_test(fit: Fit) -> tuple[str, float]:
    """The test that the headline rests on, written out, and its p. It is never Roy's, and is robust if asked."""
    if fit.model.standard_errors != "classical":
        wald = term_wald_tests(fit)
        name, (f, df1, df2, p) = f"{fit.model.standard_errors} Wald ", (wald.f[0], wald.df1[0], wald.df2[0], wald.p[0])
    else:
        tests = term_statistics(fit)
        value, f, df1, df2, p = (each[0, WILKS] for each in (tests.value, tests.f, tests.df1, tests.df2, tests.p))
        size = "< .001" if value < 0.001 else f"= {format_number(value, Style.FRACTION)}"
        name = f"Wilks' Λ {size}, " if fit.m > 1 else ""
    df = ", ".join(format_number(each, Style.COUNT) for each in (df1, df2))
    return f"{name}F({df}) = {format_number(f, Style.STATISTIC)}, {p_phrase(p)}", float(p)


def headline(fit: Fit) -> remarks.Remarks:
    singular = remarks.singular_error(fit)
    if singular.sentences:
        return singular
    if not len(fit.model_effects):
        return remarks.Remarks(("No predictor varies in these rows, so the model has only the means.",))
    test, p = whole_model_test(fit)
    if np.isnan(p):
        return remarks.Remarks(("There is no robust test of the whole model; the Tests page gives the reason.",))
    what = fit.responses[0] if fit.m == 1 else "the responses"
    one = len(fit.design.predictors) == 1
    who = f"{fit.design.predictors[0]} is" if one else "the predictors are"
    if p >= fit.model.alpha:
        return remarks.Remarks((f"There is no clear evidence that {who} related to {what}: {test}.",))
    shares = " to ".join(dict.fromkeys(_share(r2) for r2 in (goodness(fit).r2.min(), goodness(fit).r2.max())))
    subject, account = (who, "accounts") if one else (who.capitalize(), "account")
    variation = f"{'its' if fit.m == 1 else 'their'} variation{'' if fit.design.intercept else ' about 0'}"
    return remarks.Remarks((f"{subject} related to {what} and {account} for {shares} of {variation}: {test}.",))


def _share(r2: float) -> str:
    return f"{r2:.0%}" if 0.005 <= r2 < 0.995 else format_number(r2, Style.PERCENT)


def cases(fit: Fit) -> Table:
    fields = (
        numbers("rows_read", "Rows read", [len(fit.data)], Style.COUNT),
        numbers("rows_used", "Used", [fit.n], Style.COUNT),
        numbers("rows_dropped", "Left out", [len(fit.data) - fit.n], Style.COUNT),
        numbers("rank", "Coefficients", [fit.rank], Style.COUNT, "Estimated for each response."),
        numbers("df_residual", "Residual df", [fit.df], Style.COUNT, "Rows used, less coefficients."),
    )
    causes = tuple(f"{omission}." for omission in fit.sample.omissions)
    rule = ("A row that lacks any value which the model uses is left out for all responses.",) if causes else ()
    return Table(fields, causes + rule)


def omitted_rows(fit: Fit) -> Table:
    """Each with its first cause."""
    reasons = np.full(len(fit.data), None, object)
    for omission in reversed(fit.sample.omissions):
        reasons[omission.mask] = omission.cause.removeprefix("with ")
    for exclusion in fit.data.exclusions:
        reasons[exclusion.positions] = f"excluded: {exclusion.reason}" if exclusion.reason else "excluded"
    omitted = np.ones(len(fit.data), bool)
    omitted[fit.sample.rows()] = False
    positions = np.flatnonzero(omitted)
    return Table((*row_fields(fit.data, positions), texts("reason", "Reason", reasons[positions])), positions=positions)


def _omits_rows(fit: Fit) -> bool:
    return fit.n < len(fit.data)


ENTRIES: tuple[AnyEntry, ...] = (
    Entry("cases", "Rows", Section.SUMMARY, "Rows", Table, cases),
    Entry("omitted_rows", "Rows left out", Section.SUMMARY, "Rows", Table, omitted_rows, (), _omits_rows, per_row=True),
)
