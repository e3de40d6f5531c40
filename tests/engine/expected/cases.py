"""The analyses on which every result is checked, each beside the textbook's fit of the same rows."""

from functools import cached_property

import numpy as np
from scipy import signal

from tests.engine.expected.pooled import Pooled
from tests.engine.expected.sandwich import Sandwich
from tests.engine.expected.series import Series, SeriesHC3
from tests.engine.expected.textbook import Textbook, parts
from tests.samples import RESPONSES, analyse, completed_copies, edited, synthetic

SETTINGS = [
    {"a": 2.5, "b": 6.0, "g": "q", "h": "v", "w": 2.0},
    {"a": 3.6, "b": 3.5, "g": "r", "h": "u", "w": 0.8},
    {"a": 3.0, "b": 7.5, "g": "p", "h": "v", "w": 1.5},
]
LIMITS = {"y1": [12.5, 15.0], "y2": [None, 14.0], "y3": [9.0, None]}


class Case:
    """`book` holds the rows that should be used, under their positions in `frame`."""

    def __init__(self, frame, terms, responses=RESPONSES, excluded=(), kind=Textbook, **options):
        self.kind = kind
        self.frame, self.terms, self.responses, self.excluded = frame, terms, responses, list(excluded)
        needed = {*(name for term in terms for name in parts(term)), options.get("weights")}
        self.points = [{name: value for name, value in point.items() if name in needed} for point in SETTINGS]
        self.options = {"predict": self.points, "limits": {name: LIMITS[name] for name in responses}} | options

    @cached_property
    def analysis(self):
        return analyse(edited(self.frame, self.excluded), self.terms, self.responses, **self.options)

    @cached_property
    def book(self):
        if self.options.get("missing") == "impute":
            copies = completed_copies(self.analysis, self.frame)
            return Pooled([self.kind(each, self.responses, self.terms, **self.options) for each in copies])
        return self.kind(self.frame.drop(self.excluded).dropna(), self.responses, self.terms, **self.options)

    def changed(self, frame=None, **options):
        frame = self.frame if frame is None else frame
        return Case(frame, self.terms, self.responses, self.excluded, self.kind, **self.options | options)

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


def uneven(rows, seed, groups=14):
    """Its spread grows with b, and its rows fall in groups of many sizes, each with its own level."""
    frame, random = untidy(rows, seed), np.random.default_rng(seed)
    frame["school"] = random.choice(groups, rows, p=np.arange(1, groups + 1) / (groups * (groups + 1) / 2))
    frame[RESPONSES] += random.normal(size=(rows, 3)) * frame[["b"]].to_numpy() / 3
    frame[RESPONSES] += random.normal(size=(groups, 3))[frame.school]
    return frame


def serial(rows, seed, phi=(0.6,)):
    """Autoregressive errors in the order of t, which skips no step, with the rows shuffled."""
    frame, random = synthetic(rows, seed), np.random.default_rng(seed)
    frame[RESPONSES] += 2 * signal.lfilter([1], [1, *np.negative(phi)], random.normal(size=(rows, 3)), axis=0)
    return frame.assign(t=np.arange(rows) + 100.0).sample(frac=1, random_state=seed).reset_index(drop=True)


def with_blanks(frame, columns, share=0.12, seed=0):
    random = np.random.default_rng(seed)
    return frame.assign(**{name: frame[name].mask(random.random(len(frame)) < share) for name in columns})


TERMS = ["a", "b", "g", "h", ["a", "h"]]
ASKED = {
    "compare_with": ["a", "b"],
    "hypotheses": [
        {"name": "Two rows", "L": [{"a": 1, "b": -2}, {"b": 0.5}], "M": [{"y1": 1, "y2": -1}, {"y2": 1, "y3": 3}]}
        | {"C": [[0.9, -0.25], [-0.1, 0.2]]},
        {"name": "One row", "L": [{"a": 1, "b": 1}], "C": [[0.7, 0.5, 0.0]]},
        {"name": "One number", "L": [{"b": 2}], "M": [{"y1": 1, "y3": -2}], "C": [[0.6]]},
    ],
}
IN_TIME = {"order_by": "t", **ASKED}
IMPUTING = {"missing": "impute", **ASKED}
GAPPED = with_blanks(serial(90, 11), ["y2", "a"], 0.05)
INCOMPLETE = with_blanks(uneven(90, 12), ["y1", "a", "g"])
SANDWICHES = {
    "HC3": Case(uneven(70, 9), TERMS, kind=Sandwich, standard_errors="HC3", sum_of_squares="III", **ASKED),
    "HC3, weighted": Case(
        uneven(80, 9), TERMS, excluded=[11], kind=Sandwich, standard_errors="HC3", weights="w", **ASKED
    ),
    "groups": Case(uneven(110, 10), TERMS, excluded=[11], kind=Sandwich, cluster_by="school", confidence=0.9, **ASKED),
    "groups, weighted": Case(
        uneven(120, 10, 24), TERMS, excluded=[11], kind=Sandwich, cluster_by="school", weights="w", **ASKED
    ),
}
FEW_GROUPS = Case(
    uneven(90, 4, 8).eval("y1 = y1 + 30 * a"), ["a", "g"], excluded=[11], kind=Sandwich, cluster_by="school"
)
SERIES = {
    "order 1, gaps": Case(GAPPED, TERMS, excluded=[4, 30], kind=Series, autoregressive=1, weights="w", **IN_TIME),
    "order 2": Case(serial(80, 13, (0.5, 0.3)), TERMS, kind=Series, autoregressive=2, sum_of_squares="I", **IN_TIME),
    "order 1, HC3": Case(GAPPED, TERMS, kind=SeriesHC3, autoregressive=1, standard_errors="HC3", **IN_TIME),
}
IMPUTED = {
    "imputed": Case(INCOMPLETE, TERMS, excluded=[11], weights="w", **IMPUTING),
    "imputed, HC3": Case(INCOMPLETE, TERMS, kind=Sandwich, standard_errors="HC3", **IMPUTING),
    "imputed, groups": Case(INCOMPLETE, TERMS, kind=Sandwich, cluster_by="school", **IMPUTING),
}
CHOSEN_ERRORS = {"classical": Case(untidy(70, 9), TERMS, weights="w", **ASKED)} | SANDWICHES | SERIES | IMPUTED
"""Each is asked everything that depends on the errors."""
EVERY_CASE = CASES | CHOSEN_ERRORS


def those(condition):
    return [name for name, case in CASES.items() if condition(case)]


SEVERAL_RESPONSES = those(lambda case: len(case.responses) > 1)
WITH_FACTORS = those(lambda case: case.book.levels)
CENTRED = those(lambda case: case.book.means)
WITH_CROSSING = those(lambda case: ["g", "h"] in case.terms)
WITH_PINNED_MODEL = those(lambda case: "compare_with" in case.options)
TRUSTED = [name for name in CASES if name != "no intercept"]  # whose residuals bend, so that it asserts no finding
WITH_BLANKS = those(lambda case: case.frame.isna().any(axis=None))
