"""Figures that are split into pages: a later page has its own responses' numbers."""

import numpy as np
import pytest

from tests.engine.expected.compare import assert_close
from tests.engine.expected.textbook import Textbook
from tests.samples import RESPONSES, analyse, synthetic

MORE = ["y4", "y5", "y6"]
FRAME = synthetic(50)
FRAME[MORE] = synthetic(50, seed=1)[RESPONSES]
BOOK = Textbook(FRAME, RESPONSES + MORE, ["a", "g"])
MEANS = np.array([BOOK.averaged(g=level) for level in "pqr"]) @ BOOK.b


@pytest.mark.parametrize(
    ("id", "options", "layer", "attribute", "expected"),
    [
        ("interval_plot", {"scale": "Estimate"}, 1, "centres", BOOK.b[1:]),
        ("residual_order", {}, 5, "y", BOOK.r),
        ("residual_fitted", {}, 1, "x", BOOK.fitted),
        ("residual_spread", {}, 1, "y", np.abs(BOOK.studentised)),
        ("observed_fitted", {}, 0, "y", BOOK.y),
        ("normal_qq", {}, 1, "y", BOOK.r),
        ("means_plot", {}, 0, "centres", MEANS),
    ],
)
def test_the_second_page_has_the_fifth_and_sixth_responses(id, options, layer, attribute, expected):
    figure = analyse(FRAME, BOOK.terms, BOOK.responses).figure(id, responses="5–6 of 6", **options)
    assert_close([getattr(panel.layers[layer], attribute) for panel in figure.body.panels], expected.T[4:])
