"""Which terms matter, and Simplify."""

import numpy as np
import pytest
from scipy import stats

from tests.engine.expected.cases import Case
from tests.engine.expected.compare import Drawn, assert_figure, assert_table, covers, guide
from tests.engine.expected.textbook import residuals_of
from tests.samples import RESPONSES, synthetic


@covers("term_ranking", "term_chart")
def test_terms_are_ranked_by_their_joint_test(case):
    book = case.book.at_means
    p = np.array([book.wilks(term)["p"] for term in book.terms])
    z, places = stats.norm.isf(p / 2), np.arange(len(p), dtype=float)
    assert_table(case.table("term_ranking"), {"term": book.labels, "p": p, "evidence": z})
    figure, ranked = case.figure("term_chart"), np.sort(z)[::-1]
    bars = Drawn("Intervals", places=places, centres=ranked, low=0 * z, high=ranked)
    assert_figure(figure, [[guide(0, True), guide(stats.norm.isf(book.alpha / 2), True), bars]])
    assert list(figure.body.panels[0].y.categories) == [book.labels[i] for i in np.argsort(p)]


@pytest.mark.covers("simplify")
def test_simplify_sets_the_smaller_model_beside_the_present_one():
    """Every fold removes the one term that is not needed, so the search costs nothing."""
    frame = synthetic(36, 2)
    frame["y1"] += 3 * frame.a
    frame["y3"] += 2 * frame.b
    frame["w"] = residuals_of(frame.w, np.c_[np.ones(36), frame[["a", "b", *RESPONSES]]]) + 0.02 * frame.y2
    case, expected = Case(frame, ["a", "b", "w"]), {"response": RESPONSES}
    for side, book in {"now": case.book, "after": case.book.refit(terms=["a", "b"])}.items():
        r2, error = book.cross_validated
        expected |= {f"r2_{side}": book.r2, f"predicted_r2_{side}": r2, f"predicted_error_{side}": error}
    assert_table(case.table("simplify"), expected)
    assert case.table("simplify").lead.startswith("Remove w. That leaves 2 of 3 terms: a and b.")
