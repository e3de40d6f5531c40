"""Every result of the Residuals section, on fits that leave something undefined."""

import numpy as np
import pandas as pd
import pytest

import mvlr_engine as mvlr
from mvlr_engine.diagnostics.card import Verdict
from mvlr_engine.preparation.edits import ExcludeRows, prepare
from mvlr_engine.preparation.remedy import Unavailable
from mvlr_engine.results.figure import Figure, Panels, Points
from mvlr_engine.results.residuals.entries import ENTRIES
from mvlr_engine.support.notes import Refusal
from tests.engine.diagnostics.samples import analysed, applied, check, sound_frame

pytestmark = pytest.mark.filterwarnings("error")
FRAME = sound_frame(120)


def _wide(n, m):
    random = np.random.default_rng(m)
    frame = pd.DataFrame(random.normal(size=(n, m + 1)), columns=["x", *(f"y{j}" for j in range(m))])
    return analysed(frame, ["x"], list(frame)[1:])


def _with_exclusions(**options):
    full = analysed(FRAME, ["x", "g"], **options)
    return mvlr.analyze(prepare(full.data, [ExcludeRows(np.array([0, 7]))]), full.model)


AWKWARD = {
    "perfect fit": lambda: analysed(FRAME.assign(a=FRAME.x * 2), responses=["a"]),
    "one perfect response": lambda: analysed(FRAME.assign(a=FRAME.x * 2)),
    "constant response": lambda: analysed(FRAME.assign(a=7.0)),
    "responses and their total": lambda: analysed(FRAME.assign(c=FRAME.a + FRAME.b)),
    "two-valued response": lambda: analysed(FRAME.assign(a=np.arange(120) % 2), []),
    "constant residuals": lambda: analysed(FRAME.assign(x=np.tile([-1, 1], 60), a=5.0), ["x"], intercept=False),
    **{f"{n} rows": lambda n=n: analysed(FRAME.head(n)) for n in range(1, 10)},
    **{f"{n} rows, one response": lambda n=n: analysed(FRAME.head(n), [], ["a"]) for n in range(1, 5)},
    "weights and order": lambda: analysed(FRAME, weights="w", order_by="t"),
    "no intercept": lambda: analysed(FRAME, ["g", "x"], intercept=False),
    "no predictor": lambda: analysed(FRAME, []),
    "rank 0": lambda: analysed(FRAME.assign(x=0.0), ["x"], intercept=False),
    "aliased": lambda: analysed(FRAME.assign(z=FRAME.x * 1.609), ["x", "z", "g", ["g", "z"]]),
    "one level": lambda: analysed(FRAME.assign(g="p"), ["g"]),
    "leverage 1": lambda: analysed(FRAME.assign(g=["lone", *FRAME.g[1:]]), ["g"], order_by="g"),
    "all the error in one row": lambda: analysed(FRAME.assign(a=FRAME.x + (FRAME.t == 5))),
    "missing cells": lambda: analysed(FRAME.assign(a=FRAME.a.mask(FRAME.t < 9), w=FRAME.w.mask(FRAME.t > 99))),
    "tiny and huge units": lambda: analysed(FRAME.assign(a=FRAME.a * 1e-90, b=FRAME.b * 1e90, x=FRAME.x * 1e80)),
    "exclusions": lambda: _with_exclusions(weights="w", order_by="t"),
    "500 responses, few rows": lambda: _wide(110, 500),
    "500 responses": lambda: _wide(1100, 500),
}


def _views(entry, fit):
    """The default, and then the first few other choices of each option."""
    yield {}
    for option in entry.options:
        assert option.choices(fit)
        yield from ({option.key: choice} for choice in option.choices(fit)[1 : 9 if fit.m < 9 else 2])


@pytest.mark.parametrize("name", AWKWARD)
def test_each_result_is_given_or_says_why_not(name):
    analysis = AWKWARD[name]()
    card = analysis.checks()
    assert len(card) == 8
    for each in card:
        assert each.message.endswith(".") and "nan" not in each.message and "inf" not in each.message
        for remedy in each.remedies:
            rows = len(analysis.data) if each.id == "missing_data" else analysis.fit.n
            assert remedy.rows is not None or applied(analysis, remedy).fit.n == rows
    given = set()
    for entry in filter(analysis.calls_for, ENTRIES):
        for view in _views(entry, analysis.fit):
            try:
                result = analysis.result(entry.id, **view)
            except Unavailable as refusal:
                assert str(refusal).endswith(".")
                continue
            given.add(entry.id)
            if not isinstance(result, Figure):
                assert {len(field.values) for field in result.fields} == {len(result)}
            elif isinstance(result.body, Panels):
                layers = [layer for panel in result.body.panels for layer in panel.layers]
                assert all(len(p.x) == len(p.y) == len(p.positions) for p in layers if isinstance(p, Points))
    assert given >= {"checks", "residual_order", "assumption_tests", "observations"}


@pytest.mark.parametrize(("name", "reason"), [("perfect fit", "fits perfectly"), ("3 rows", "no more rows")])
def test_with_no_residuals_nothing_is_passed(name, reason):
    for found in AWKWARD[name]().checks()[:5]:
        assert found.verdict is Verdict.NOT_CHECKED and reason in found.message


def test_a_singular_covariance_leaves_each_response_checked():
    frame = FRAME.assign(a=np.exp(FRAME.a - FRAME.x)).head(90)
    analysis = analysed(frame.assign(c=frame.a + frame.b))
    assert check(analysis, "normality").verdict is Verdict.PROBLEM
    assert any("singular" in footnote for footnote in analysis.table("normality_tests").footnotes)
    with pytest.raises(Refusal, match="repeat each other"):
        analysis.figure("t_squared_chart")


def test_a_test_that_is_too_wide_says_so_and_the_rest_stand():
    table = _wide(400, 70).table("assumption_tests")
    given = set(table["test"][np.isfinite(table["statistic"])])
    assert {"hosking", "breusch_pagan", "shapiro_wilk"} <= given and "mardia_skewness" not in given
    assert any("Mardia" in footnote and "too large" in footnote for footnote in table.footnotes)
