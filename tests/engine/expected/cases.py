"""The analyses on which every result is checked, each beside the textbook's fit of the same rows."""

from functools import cached_property

import numpy as np

from tests.engine.expected.textbook import Textbook, parts
from tests.samples import RESPONSES, analyse, edited, synthetic

SETTINGS = [
    {"a": 2.5, "b": 6.0, "g": "q", "h": "v", "w": 2.0},
    {"a": 3.6, "b": 3.5, "g": "r", "h": "u", "w": 0.8},
    {"a": 3.0, "b": 7.5, "g": "p", "h": "v", "w": 1.5},
]
LIMITS = {"y1": [12.5, 15.0], "y2": [None, 14.0], "y3": [9.0, None]}


class Case:
    """`book` holds the rows that should be used, under their positions in `frame`."""

    def __init__(self, frame, terms, responses=RESPONSES, excluded=(), **options):
        self.frame, self.terms, self.responses, self.excluded = frame, terms, responses, list(excluded)
        needed = {*(name for term in terms for name in parts(term)), options.get("weights")}
        self.points = [{name: value for name, value in point.items() if name in needed} for point in SETTINGS]
        self.options = {"predict": self.points, "limits": {name: LIMITS[name] for name in responses}} | options

    @cached_property
    def analysis(self):
        return analyse(edited(self.frame, self.excluded), self.terms, self.responses, **self.options)

    @cached_property
    def book(self):
        return Textbook(self.frame.drop(self.excluded).dropna(), self.responses, self.terms, **self.options)

    def changed(self, frame=None, **options):
        frame = self.frame if frame is None else frame
        return Case(frame, self.terms, self.responses, self.excluded, **self.options | options)

    def table(self, id, **options):
        return self.analysis.table(id, **options)

    def figure(self, id, **options):
        return self.analysis.figure(id, **options)


def sheet_rows(positions):
    """A frame's rows are numbered from 1."""
    return np.asarray(positions) + 1


def untidy(rows, seed):
    """Out of time order, with blanks, and with a wild row at position 11."""
    frame = synthetic(rows, seed).assign(t=np.random.default_rng(seed).permutation(rows) + 100.0)
    frame.loc[[3, 40], "y2"] = np.nan
    frame.loc[17, "a"] = np.nan
    frame.loc[11, "y1"] += 25
    return frame


CROSSED = ["g", "h", ["g", "h"]]
CASES = {
    "plain": Case(synthetic(70, 1), ["a", "b", "g"], compare_with=["a"]),
    "weighted": Case(
        untidy(130, 2),
        ["a", "b", *CROSSED],
        excluded=[5, 11, 60],
        weights="w",
        order_by="t",
        confidence=0.9,
        reference_levels={"g": "q"},
        compare_with=["a", "g"],
    ),
    "no intercept": Case(untidy(60, 3), ["a", "b"], intercept=False, weights="w", order_by="t", compare_with=["b"]),
    "cell means": Case(synthetic(45, 4), ["g", "a"], ["y1", "y2"], intercept=False),
    "factorial": Case(synthetic(110, 5), CROSSED, sum_of_squares="III", reference_levels={"h": "v"}),
    "slopes by group": Case(synthetic(80, 6), ["a", "g", ["a", "a"], ["a", "g"]], confidence=0.99),
    "in sequence": Case(synthetic(28, 7), ["b", "h", "a", ["a", "b"]], ["y1", "y2"], sum_of_squares="I"),
    "one response": Case(synthetic(40, 8), ["a", "g"], ["y1"], compare_with=[]),
}


def those(condition):
    return [name for name, case in CASES.items() if condition(case)]


SEVERAL_RESPONSES = those(lambda case: len(case.responses) > 1)
WITH_FACTORS = those(lambda case: case.book.levels)
WITH_CROSSING = those(lambda case: ["g", "h"] in case.terms)
WITH_PINNED_MODEL = those(lambda case: "compare_with" in case.options)
WITH_BLANKS = those(lambda case: case.frame.isna().any(axis=None))
