"""The two ways in which a difference between analyses can be tested: nested terms, and levels of one column."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from mvlr_engine.diagnostics.card import invalidating_problem, qualification
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.refit import refit
from mvlr_engine.formatting import Style, p_phrase
from mvlr_engine.inference.comparison import (
    compared_fits,
    differ_only_in_terms,
    information_criteria,
    nested_hypothesis,
    with_products,
)
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.errors.interface import JointTest
from mvlr_engine.inference.terms import term_hypotheses
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.fields import f_fields, test_fields, unless_blank
from mvlr_engine.results.side_by_side.sides import Side, distrust, trusted_p
from mvlr_engine.results.table import Table, numbers, texts
from mvlr_engine.support.notes import Refusal, counted, listed
from mvlr_engine.support.progress import checkpoint


def pairs_with_other_terms(sides: Sequence[Side]) -> list[list[Side]]:
    """The one with fewer coefficients comes first."""
    tested = [side for side in sides if side.fit.is_tested]
    pairs = (pair for pair in combinations(tested, 2) if differ_only_in_terms(pair[0].fit, pair[1].fit))
    return [sorted(pair, key=lambda side: side.fit.rank) for pair in pairs]


def nested_tests(sides: Sequence[Side]) -> Table:
    pairs, lines, notes, methods = pairs_with_other_terms(sides), [], [], list[str]()
    for done, (smaller, larger) in enumerate(pairs):
        checkpoint("Comparing analyses", done / len(pairs))
        fit = _against(larger.fit, smaller.fit)
        fits, test = compared_fits(fit), [np.nan] * 4
        if (nested := nested_hypothesis(fit)) is None:
            notes.append("Neither contains the other")
        elif not nested[1].df:
            notes.append("They are the same model")
        else:
            (found,) = errors_of(fit).joint_tests(nested[0], [nested[1]])
            test = [found.f, found.df1, found.df2, found.p]
            methods += remarks.test_method(nested[0], [found])
            notes.append("")
        first, second = map(information_criteria, fits)
        lines.append([fits[0].n, *test, second.aic - first.aic, second.bic - first.bic])
    rows, f, df1, df2, p, aic, bic = np.array(lines).T
    marked = [trusted_p(larger.fit, each).bold for (_, larger), each in zip(pairs, p, strict=True)]
    fields = (
        texts("smaller", "From", [smaller.name for smaller, _ in pairs]),
        texts("larger", "To", [larger.name for _, larger in pairs]),
        numbers("rows", "Rows", rows, Style.COUNT),
        *unless_blank(*f_fields(f, df1, df2)),
        replace(trusted_p(pairs[0][1].fit, p), bold=np.ravel(np.array(marked))),
        *unless_blank(
            numbers("aic_change", "Change in AIC", aic, Style.STATISTIC, "Below 0 favours the second, for prediction."),
            numbers("bic_change", "Change in BIC", bic, Style.STATISTIC, "The same, but it favours fewer terms."),
        ),
        texts("note", "Note", [note or None for note in notes], shown=any(notes)),
    )
    footnotes = (
        *distrust(list(dict.fromkeys(larger for _, larger in pairs))),
        "Each pair has the same exclusions and options, and is fitted to the rows that both can use.",
        "AIC and BIC are classical: they take the rows as independent and normal.",
        *dict.fromkeys(methods),
    )
    lead = "A small p means that the added terms improve the fit by more than chance would."
    return Table(fields, footnotes, lead=lead)


def _against(fit: Fit, other: Fit) -> Fit:
    """With the other's terms to compare with, coded as they are there."""
    if coded := [name for name in other.model.categorical if name not in fit.model.categorical + fit.model.predictors]:
        fit = refit(fit, categorical=[*fit.model.categorical, *coded])
    return fit.with_model(fit.model.changed(compare_with=other.model.terms))


def families(sides: Sequence[Side]) -> list[list[Side]]:
    """Runs of analyses that each take another level of one column."""
    found: list[list[Side]] = []
    for side in (side for side in sides if side.split_by and side.fit.is_tested):
        kin = (family for family in found if family[0].split_by == side.split_by)
        family = next((each for each in kin if not any(_overlap(side.fit, other.fit) for other in each)), None)
        if family is None:
            found.append([side])
        else:
            family.append(side)
    return [family for family in found if len(family) > 1]


def _overlap(first: Fit, second: Fit) -> bool:
    return bool(np.isin(first.sample.positions(), second.sample.positions(), kind="table").any())


def group_differences(family: Sequence[Side]) -> Table:
    column = family[0].split_by or ""
    both, every = with_products([side.fit for side in family], column)
    if not every.df:
        raise Refusal(f"No term varies within more than one level of {column}, so no effects can be compared.")
    terms = zip(both.design.blocks, term_hypotheses(both)[1:], strict=True)
    products = {block.label: hypothesis for block, hypothesis in terms if column in block.term and len(block.term) > 1}
    hypotheses = {"(All products)": every, **products} if len(products) > 1 else products
    tests = errors_of(both).joint_tests(both, list(hypotheses.values()))
    p = trusted_p(both, [test.p for test in tests])
    fields = (
        texts("term", "Product", hypotheses),
        *(p if each.key == "p" else each for each in test_fields(both, tests)),
    )
    names = listed([f"“{side.name}”" for side in family], len(family))
    how = f"One model of the {counted(both.n, 'row')} of {names}, with each term multiplied by {column}."
    how += " Its errors let each level keep its own spread."
    return Table(
        fields,
        (how, *remarks.test_method(both, tests)),
        lead=f"{_finding(both, tests[0], column)} Go by this test, not by which levels have a small p of their own.",
        title=f"Do the effects differ by {column}?",
    )


def _finding(fit: Fit, test: JointTest, column: str) -> str:
    if problem := invalidating_problem(fit):
        return f"These tests cannot be trusted, because {problem.concern}."
    if np.isnan(test.p):
        return f"There is no test of all the products. {test.withheld}".strip()
    if test.p < fit.model.alpha:
        return f"The effects differ by {column} ({p_phrase(test.p)}). {qualification(fit)}".strip()
    unclear = f"There is no clear evidence that the effects differ by {column} ({p_phrase(test.p)})"
    return f"{unclear}, which does not show that they are equal. {qualification(fit)}".strip()
