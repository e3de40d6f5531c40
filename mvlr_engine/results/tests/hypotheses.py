"""The tests of the user's own hypotheses."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.hypotheses import Posed, pose
from mvlr_engine.inference.linear_test import TESTS, Departure, eigenvalues, four_statistics
from mvlr_engine.inference.robust import wald_tests
from mvlr_engine.model import Hypothesis
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.fields import STATISTICS_FOOTNOTE, repeated, statistics_fields
from mvlr_engine.results.entry import AnyEntry, Entry, Section
from mvlr_engine.results.table import Table, texts
from mvlr_engine.results.tests.terms import is_robust, wald_fields, wald_footnotes
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal


@cached
def _posed(fit: Fit) -> tuple[list[Posed], list[str]]:
    """One that cannot be tested keeps its place, with no degrees of freedom, and gets a sentence."""
    posed, sentences = [], []
    for hypothesis in fit.model.hypotheses:
        try:
            posed.append(pose(fit, hypothesis))
            sentences += _conditional(fit, hypothesis)
        except Refusal as refusal:
            posed.append(Posed(Departure(np.empty((0, fit.m)), np.empty((0, fit.rank))), np.eye(fit.m)))
            sentences.append(f"“{hypothesis.name}” is not testable. {refusal}")
    return posed, sentences


def _conditional(fit: Fit, hypothesis: Hypothesis) -> list[str]:
    named = {name for row in hypothesis.L for name in row}
    tested = [block for block in fit.design.blocks if named.intersection(fit.design.names()[block.columns])]
    for other in fit.design.blocks:
        if other not in tested and any(other.contains(block) for block in tested):
            where = "where the other column is 0 or at its reference level"
            return [f"The model has {other.label}, so “{hypothesis.name}” is tested only {where}."]
    return []


def hypotheses(fit: Fit) -> Table:
    posed, sentences = _posed(fit)
    sizes = [each.combinations.shape[1] for each in posed]
    roots = [eigenvalues(each.departure.effects, np.eye(size)) for each, size in zip(posed, sizes, strict=True)]
    statistics = four_statistics(roots, sizes, [each.departure.df for each in posed], fit.df)
    names = texts("name", "Hypothesis", repeated([each.name for each in fit.model.hypotheses], len(TESTS)))
    footnotes = ("A small p is evidence against the hypothesis.", STATISTICS_FOOTNOTE, *remarks.still_classical(fit))
    return Table((names, *statistics_fields(fit, statistics)), footnotes, lead=" ".join(sentences))


def robust_hypotheses(fit: Fit) -> Table:
    posed, _ = _posed(fit)
    tests = wald_tests(fit, [each.departure for each in posed], [each.combinations for each in posed])
    names = texts("name", "Hypothesis", [each.name for each in fit.model.hypotheses])
    return Table((names, *wald_fields(fit, tests)), wald_footnotes(fit, tests))


def _any(fit: Fit) -> bool:
    return bool(fit.model.hypotheses)


def _any_robust(fit: Fit) -> bool:
    return _any(fit) and is_robust(fit)


_HERE = Section.TESTS
ENTRIES: tuple[AnyEntry, ...] = (
    Entry(
        "robust_hypotheses",
        "Robust tests of hypotheses",
        _HERE,
        "Hypotheses",
        Table,
        robust_hypotheses,
        (),
        _any_robust,
    ),
    Entry("hypotheses", "Tests of hypotheses", _HERE, "Hypotheses", Table, hypotheses, (), _any),
)
