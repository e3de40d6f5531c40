import gc
import weakref

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import mvlr_engine as mvlr
from mvlr_engine.fitting import cholesky
from mvlr_engine.fitting.precise import precise_product
from mvlr_engine.fitting.rows import row_values
from tests.samples import RESPONSES, analyse, rows_of, synthetic


def exact_least_squares(x, y):
    """Estimates and standard errors, to 80 digits."""
    with mpmath.workdps(80):
        x, y = mpmath.matrix(x.tolist()), mpmath.matrix(y.tolist())
        inverse = (x.T * x) ** -1
        b = inverse * (x.T * y)
        variance = mpmath.norm(y - x * b) ** 2 / (x.rows - x.cols)
        return [float(v) for v in b], [float(mpmath.sqrt(variance * inverse[i, i])) for i in range(x.cols)]


@pytest.mark.parametrize("rows", [90, 60_000])
@pytest.mark.parametrize("weights", [None, "w"])
def test_coefficients_and_fit_agree_with_statsmodels(rows, weights):
    frame = synthetic(rows)
    analysis = analyse(frame, ["g", "a", "b", ["a", "g"]], weights=weights, confidence=0.9)
    for response in RESPONSES:
        peer = smf.wls(f"{response} ~ g + a + b + a:g", frame, weights=frame.w if weights else 1.0).fit()
        order = ["Intercept", "g[T.q]", "g[T.r]", "a", "b", "a:g[T.q]", "a:g[T.r]"]
        expected = np.column_stack([peer.params, peer.bse, peer.pvalues, peer.conf_int(0.1)])
        found = rows_of(analysis, "coefficients", response=response)
        assert list(found.coefficient) == ["(Intercept)", "g[q]", "g[r]", "a", "b", "a × g[q]", "a × g[r]"]
        expected = expected[[list(peer.params.index).index(name) for name in order]]
        assert_allclose(found[["estimate", "std_error", "p", "ci_low", "ci_high"]], expected, rtol=1e-7, atol=1e-300)
        fit = rows_of(analysis, "fit", response=response).iloc[0]
        assert_allclose(
            [fit.r2, fit.adj_r2, fit.f, fit.sigma**2], [peer.rsquared, peer.rsquared_adj, peer.fvalue, peer.scale]
        )


@pytest.mark.parametrize("degree", [3, 6, 9])
def test_an_ill_conditioned_polynomial_keeps_its_digits(degree):
    random = np.random.default_rng(degree)
    x = random.uniform(4, 9, 60)
    y = np.sin(x) + random.normal(0, 0.01, 60)
    found = analyse(pd.DataFrame({"x": x, "y": y}), [["x"] * k for k in range(1, degree + 1)], ["y"]).table(
        "coefficients"
    )
    with mpmath.workdps(80):  # to round the powers to doubles would itself cost digits
        powers = np.array([[mpmath.mpf(each) ** k for k in range(degree + 1)] for each in x])
    estimates, errors = exact_least_squares(powers, y)
    assert_allclose(found["estimate"], estimates, rtol=1e-11)
    assert_allclose(found["std_error"], errors, rtol=1e-10)


@pytest.mark.parametrize("closeness", np.logspace(-0.3, -8, 12))
@pytest.mark.parametrize("small_job_cells", [0, cholesky.SMALL_JOB_CELLS])
def test_the_fast_and_careful_routes_agree_across_the_switch(closeness, small_job_cells, monkeypatch):
    monkeypatch.setattr(cholesky, "SMALL_JOB_CELLS", small_job_cells)
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(40, 3)), columns=["a", "b", "y"])
    frame["b"] = frame.a + closeness * frame.b
    analysis = analyse(frame, ["a", "b"], ["y"])
    estimates, errors = exact_least_squares(np.column_stack([np.ones(40), frame.a, frame.b]), frame.y.to_numpy())
    assert_allclose(analysis.table("coefficients")["estimate"], estimates, rtol=1e-10)
    assert_allclose(analysis.table("coefficients")["std_error"], errors, rtol=1e-10)
    assert row_values(analysis.fit).leverage.sum() == pytest.approx(3, rel=1e-10)


def test_well_conditioned_data_are_read_once():
    stages = []
    with mvlr.reporting_to(lambda stage, fraction: stages.append((stage, fraction))):
        analyse(synthetic(200_000), ["a", "b", "g"])
    assert stages.count(("Fitting", 1.0)) == 1


def test_a_fit_can_be_cancelled_part_way():
    def cancel(stage, fraction):
        if stage == "Fitting" and fraction > 0:
            raise mvlr.Cancelled

    with pytest.raises(mvlr.Cancelled), mvlr.reporting_to(cancel):
        analyse(synthetic(200_000), ["a", "b"])


def test_a_precise_product_survives_cancellation():
    random = np.random.default_rng(2)
    right = random.normal(size=(6, 4)) * np.logspace(0, 10, 6)[:, None]
    left = np.linalg.svd(right)[0][:, 4:].T
    with mpmath.workdps(80):
        exact = np.array((mpmath.matrix(left.tolist()) * mpmath.matrix(right.tolist())).tolist(), float)
    assert_allclose(precise_product(left, right, splits=2)[0], exact, rtol=1e-9)


@pytest.mark.parametrize("seed", range(25))
def test_rank_is_found_in_random_deficient_designs(seed):
    random = np.random.default_rng(seed)
    rows, rank, width = random.integers(8, 60), random.integers(1, 6), random.integers(6, 14)
    x = random.integers(-9, 9, (rows, rank)) @ random.integers(-3, 4, (rank, width)) + random.integers(0, 1000, width)
    names = [f"x{j}" for j in range(width)]
    frame = pd.DataFrame(x * 10.0 ** random.integers(-6, 6, width), columns=names).assign(y=random.normal(size=rows))
    fit = analyse(frame, names, ["y"]).fit
    design = np.column_stack([np.ones(rows), x])
    ranks = [np.linalg.matrix_rank(design[:, : j + 1]) for j in range(width + 1)]
    assert list(fit.unaliased) == list(np.diff(ranks, prepend=0) == 1)
    residuals = frame.y - design @ np.linalg.lstsq(design, frame.y, rcond=1e-10)[0]
    assert_allclose(row_values(fit).residuals[0], residuals, atol=1e-8)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"responses": ["g"], "terms": ["a"]}, "must hold numbers"),
        ({"responses": ["y1"], "terms": ["y1"]}, "both dependent and independent"),
        ({"responses": ["y1"], "terms": ["absent"]}, "no column named “absent”"),
        ({"responses": ["y1"], "terms": [["g", "g"]]}, "cannot be raised to a power"),
        ({"responses": ["y1"], "terms": ["g"], "reference_levels": {"g": "z"}}, "no level “z”"),
        ({"responses": ["y1"], "terms": ["a"], "weights": "negative"}, "cannot be negative"),
        ({"responses": ["y1"], "terms": ["blank"]}, "No row is left"),
        ({"responses": ["y1"], "terms": [["huge"] * 3]}, "too large to square"),
        ({"responses": ["y1"], "terms": ["a"], "confidence": 95}, "between 0 and 1"),
        ({"responses": ["y1"], "term": ["a"]}, "Unknown key"),
        ({"responses": ["y1"], "terms": 3}, "wrong form"),
        ({"responses": ["y1"], "terms": [["many", "more"]]}, "the limit is 2,000"),
    ],
)
def test_an_impossible_model_is_refused_with_its_cause(model, cause):
    frame = synthetic(200).assign(negative=-1.0, blank=np.nan, huge=lambda f: f.a * 1e120)
    frame = frame.assign(many=[f"m{i % 50}" for i in range(200)], more=[f"n{i % 47}" for i in range(200)])
    with pytest.raises(mvlr.Refusal, match=cause):
        mvlr.analyze(frame, mvlr.Model.from_json(model))


def test_a_fit_is_freed_at_once_whatever_was_computed_from_it():
    """A cycle would keep its per-row arrays until the next collection, beside those of its successors."""
    gc.disable()
    try:
        analysis = analyse(synthetic(), ["a", "g"], compare_with=["a"], predict=[{"a": 1, "g": "p"}])
        results = [analysis.result(entry.id) for entry in analysis.entries()]
        fit = weakref.ref(analysis.fit)
        del analysis, results
        assert fit() is None
    finally:
        gc.enable()
