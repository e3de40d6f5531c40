import shutil
import subprocess

import numpy as np
import patsy
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.multivariate.cancorr import CanCorr
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.outliers_influence import variance_inflation_factor

import mvlr_engine as mvlr
from mvlr_engine.inference.errors.hac import hac_lags
from mvlr_engine.inference.follow_ups.studentized_range import range_quantile, range_tail
from mvlr_engine.results.tests import claims
from tests.samples import RESPONSES, analyse, rows_of, synthetic, wilks_by_refitting

FRAME = synthetic(120)
Y = FRAME[RESPONSES]
TERMS = ["g", "h", "a", ["g", "h"], ["g", "a"]]


def design(formula, frame=FRAME):
    return patsy.dmatrix(formula, frame)


def wilks(analysis, term):
    return rows_of(analysis, "multivariate_tests", term=term, test="wilks").iloc[0]


def test_the_four_statistics_agree_with_statsmodels():
    peer = MANOVA.from_formula("y1 + y2 + y3 ~ g + a", FRAME).mv_test().results
    for term in ("g", "a"):
        expected = peer[term]["stat"].astype(float).to_numpy()[[1, 0, 2, 3]]
        found = rows_of(analyse(FRAME, ["g", "a"]), "multivariate_tests", term=term)
        assert_allclose(found.value, expected[:, 0])
        same_approximation = [0, 1, 3]  # statsmodels uses McKeon's F for Hotelling-Lawley
        assert_allclose(
            found[["df1", "df2", "f", "p"]].to_numpy()[same_approximation], expected[same_approximation, 1:]
        )


@pytest.mark.parametrize(
    ("kind", "term", "larger", "smaller"),
    [
        ("I", "g", "g", "1"),
        ("I", "a", "g + h + a", "g + h"),
        ("II", "g", "g + h + a", "h + a"),
        ("II", "h", "g * a + h", "g * a"),
        ("II", "g × h", "g * h + g * a", "g * a + h"),
        ("II", "(Model)", "g * h + g * a", "1"),
    ],
)
@pytest.mark.parametrize("empty_cell", [False, True])
def test_types_one_and_two_agree_with_refitting(kind, term, larger, smaller, empty_cell):
    frame = FRAME[(FRAME.g != "p") | (FRAME.h != "u")] if empty_cell else FRAME
    matrices = [design(formula, frame) for formula in ("g * h + g * a", larger, smaller)]
    found = wilks(analyse(frame, TERMS, sum_of_squares=kind), term)
    assert found.value == pytest.approx(wilks_by_refitting(*matrices, frame[RESPONSES]))
    assert found.df1 == 3 * (np.linalg.matrix_rank(matrices[1]) - np.linalg.matrix_rank(matrices[2]))


@pytest.mark.parametrize(("test_at", "number"), [("means", "center(a)"), ("zero", "a")])
@pytest.mark.parametrize("reference", ["p", "r"])
def test_type_three_agrees_with_sum_coding_in_a_three_way_model(reference, test_at, number):
    terms = [*TERMS, ["a", "h"], ["h", "a", "g"]]
    analysis = analyse(FRAME, terms, sum_of_squares="III", reference_levels={"g": reference}, test_at=test_at)
    full = design(f"C(g, Sum) * C(h, Sum) * {number}")
    for name, columns in list(full.design_info.term_name_slices.items())[1:]:
        parts = sorted(name.replace(number, "a").replace("C(", "").replace(", Sum)", "").split(":"))
        label = next(" × ".join(term) for term in analysis.model.terms if sorted(term) == parts)
        expected = wilks_by_refitting(full, full, np.delete(full, columns, axis=1), Y)
        assert wilks(analysis, label).value == pytest.approx(expected)


def test_tests_by_response_have_holm_adjusted_p():
    found = rows_of(analyse(FRAME, ["g", "a"]), "univariate_tests", term="g")
    p = [smf.ols(f"{y} ~ g + a", FRAME).fit().compare_f_test(smf.ols(f"{y} ~ a", FRAME).fit())[1] for y in RESPONSES]
    assert_allclose(found.p, p)
    assert_allclose(found.p_holm, multipletests(p, method="holm")[1])


@pytest.mark.parametrize("rows", [120, 70_000])
@pytest.mark.parametrize("kind", ["HC3", "HAC"])
def test_robust_errors_agree_with_statsmodels(kind, rows):
    frame = synthetic(rows)
    frame["time"] = np.random.default_rng(0).permutation(rows)
    options = {"maxlags": hac_lags(rows), "use_correction": True} if kind == "HAC" else None
    peer = smf.ols("y2 ~ g + a", frame.sort_values("time")).fit(cov_type=kind, cov_kwds=options)
    analysis = analyse(frame, ["g", "a"], standard_errors=kind, order_by="time")
    assert_allclose(rows_of(analysis, "coefficients", response="y2").std_error, peer.bse)
    alone = analyse(frame, ["g", "a"], ["y2"], standard_errors=kind, order_by="time")
    expected = peer.wald_test(np.eye(4)[1:3], use_f=False, scalar=True).statistic
    assert rows_of(alone, "robust_tests", term="g").chi2.iloc[0] == pytest.approx(expected)


def has_r_sandwich():
    return (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", "library(sandwich)"], capture_output=True).returncode
    )


@pytest.mark.skipif(not has_r_sandwich(), reason="needs R with sandwich")
def test_joint_robust_tests_agree_with_r(tmp_path):
    FRAME.to_csv(tmp_path / "data.csv")
    script = f"""library(sandwich); fit <- lm(cbind(y1, y2, y3) ~ g + a, read.csv("data.csv"))
        for (v in list(vcovHC(fit, type = "HC3"),
                       NeweyWest(fit, lag = {hac_lags(120)}, prewhite = FALSE, adjust = FALSE) * 120 / 116)) {{
          i <- grep(":g", rownames(v)); b <- c(coef(fit))[i]; w <- b %*% solve(v[i, i], b)
          cat(format(w, digits = 15), "") }}"""
    (tmp_path / "wald.R").write_text(script)
    expected = subprocess.check_output(["Rscript", "wald.R"], cwd=tmp_path, text=True).split()
    for kind, chi2 in zip(("HC3", "HAC"), expected, strict=True):
        found = rows_of(analyse(FRAME, ["g", "a"], standard_errors=kind), "robust_tests", term="g")
        assert found.chi2.iloc[0] == pytest.approx(float(chi2), rel=1e-9)


def test_a_level_with_one_row_has_no_robust_error():
    frame = FRAME.assign(g=["lone", *FRAME.g[1:]])
    analysis = analyse(frame, ["g", "a"], standard_errors="HC3", reference_levels={"g": "p"})
    errors = rows_of(analysis, "coefficients", response="y1").set_index("coefficient").std_error
    assert np.isnan(errors["g[lone]"])
    assert errors["a"] == pytest.approx(smf.ols("y1 ~ g + a", frame[1:]).fit(cov_type="HC3").bse["a"])


def test_canonical_correlations_and_loadings():
    analysis, x = analyse(FRAME, ["a", "b"]), FRAME[["a", "b"]]
    peer = CanCorr(Y, x)
    assert_allclose(analysis.table("canonical")["correlation"], peer.cancorr)
    expected = [np.corrcoef(Y[y], Y @ peer.y_cancoef[:, 0])[0, 1] for y in RESPONSES]
    expected += [np.corrcoef(x[name], x @ peer.x_cancoef[:, 0])[0, 1] for name in x]
    found = analysis.table("canonical_loadings")["Dimension 1"]
    assert_allclose(found * np.sign(found[0] * expected[0]), expected)


def test_inflation_factors_agree_with_statsmodels():
    x = np.asarray(design("center(a) * center(b)"))
    expected = [variance_inflation_factor(x, j) for j in (1, 2, 3)]
    assert_allclose(analyse(FRAME, ["a", "b", ["a", "b"]]).table("collinearity")["gvif"], expected)


@pytest.mark.parametrize(("groups", "df"), [(2, 1), (3, 4), (8, 40), (100, 900)])
def test_the_studentized_range_agrees_with_scipy(groups, df):
    q = np.array([0.0, 0.5, 2, 4, 6, 9])
    assert_allclose(range_tail(q, groups, df), stats.studentized_range.sf(q, groups, df), atol=2e-7)
    assert stats.studentized_range.cdf(range_quantile(0.95, groups, df), groups, df) == pytest.approx(0.95, abs=1e-6)


def test_pairwise_comparisons_agree_with_scipy():
    peer = stats.tukey_hsd(*(FRAME.y1[FRAME.g == level] for level in "pqr"))
    found, pairs = rows_of(analyse(FRAME, ["g"]), "pairwise", response="y1"), np.triu_indices(3, 1)
    assert_allclose(found.estimate, peer.statistic[pairs])
    assert_allclose(found.p, peer.pvalue[pairs], atol=1e-6)
    assert_allclose(found.ci_low, peer.confidence_interval().low[pairs], atol=1e-5)


def test_marginal_means_average_predictions_over_the_other_factor():
    peer = smf.ols("y1 ~ g * h + g * a", FRAME).fit()
    expected = [peer.predict(FRAME[:2].assign(g=g, h=["u", "v"], a=FRAME.a.mean())).mean() for g in "pqr"]
    assert_allclose(rows_of(analyse(FRAME, TERMS), "marginal_means", response="y1", factor="g").estimate, expected)


def test_a_mean_over_an_empty_cell_is_withheld():
    analysis = analyse(FRAME[(FRAME.g != "q") | (FRAME.h != "v")], ["g", "h", ["g", "h"]])
    assert list(rows_of(analysis, "marginal_means", response="y1", factor="g").estimate.isna()) == [False, True, False]
    assert "empty cell" in " ".join(analysis.notes)


def test_hypotheses_in_words():
    outline = analyse(FRAME, ["g", "a", "b"]).outline()
    posed = [
        claims.no_effect(outline, ["g", "b"]),
        claims.same_effect(outline, "a", ["y1", "y3"]),
        claims.equal_coefficients("a", "b", ["y2"]),
        claims.equals_value("a", "y1", 0.5),
    ]
    found = rows_of(analyse(FRAME, ["g", "a", "b"], hypotheses=posed), "hypotheses", test="wilks")
    full = design("g + a + b")
    assert found.value.iloc[0] == pytest.approx(wilks_by_refitting(full, full, design("a"), Y))
    single = [("I(y1 - y3)", "a = 0"), ("y2", "a = b"), ("y1", "a = 0.5")]
    assert_allclose(found.p[1:], [smf.ols(f"{y} ~ g + a + b", FRAME).fit().f_test(claim).pvalue for y, claim in single])


@pytest.mark.parametrize(
    ("hypothesis", "reason"),
    [
        ({"L": [{"a": 1}]}, "repeat each other"),
        ({"L": [{"b": 1}, {"b": 2}]}, "follows from the other rows"),
        ({"L": [{"b": 1}], "M": [{"y1": 1}, {"y1": 3}]}, "follows from the other columns"),
        ({"L": [{"b": 1}], "C": [[1]]}, "C must be 1 × 3"),
        ({"L": [{"c": 1}]}, "no coefficient named “c”"),
    ],
)
def test_an_untestable_hypothesis_says_why_and_the_others_stand(hypothesis, reason):
    sound = {"name": "sound", "L": [{"a": 1, "twice": 2}]}
    table = analyse(FRAME.assign(twice=2 * FRAME.a), ["a", "twice", "b"], hypotheses=[hypothesis, sound]).table(
        "hypotheses"
    )
    assert reason in table.lead
    assert list(np.isnan(table["p"])) == [True] * 4 + [False] * 4


def test_models_are_compared_on_the_same_rows():
    frame = FRAME.assign(b=FRAME.b.mask(FRAME.index < 15))
    analysis = analyse(frame, ["a"], compare_with=["g", "a", "b"])
    shared = frame.dropna()
    larger, smaller = design("g + a + b", shared), design("a", shared)
    expected = wilks_by_refitting(larger, larger, smaller, shared[RESPONSES])
    assert rows_of(analysis, "model_comparison", test="wilks").value.iloc[0] == pytest.approx(expected)


def test_models_that_are_not_nested_get_criteria_but_no_test():
    analysis = analyse(FRAME, ["a"], ["y1"], compare_with=["b"], weights="w")
    with pytest.raises(mvlr.Refusal, match="Neither model contains"):
        analysis.table("model_comparison")
    peers = [smf.wls(f"y1 ~ {x}", FRAME, weights=FRAME.w).fit() for x in "ba"]
    assert_allclose(analysis.table("model_choice")["aic"], [peer.aic + 2 for peer in peers])  # we count σ too


def test_predicted_r2_agrees_with_leaving_each_row_out():
    frame = FRAME[:25]
    errors = [frame.y1[i] - np.polyval(np.polyfit(frame.a.drop(i), frame.y1.drop(i), 1), frame.a[i]) for i in range(25)]
    found = analyse(frame, ["a"], compare_with=[]).table("compared_fit")["current_predicted_r2"][0]
    assert found == pytest.approx(1 - np.sum(np.square(errors)) / (24 * frame.y1.var()))


def test_an_interaction_is_followed_up_within_each_level():
    analysis, peer = analyse(FRAME, ["g", "h", ["g", "h"]]), smf.ols("y1 ~ g * h", FRAME).fit()
    means = FRAME.groupby(["h", "g"]).y1.mean()
    assert_allclose(rows_of(analysis, "cell_means", response="y1").estimate, means)
    found = rows_of(analysis, "simple_effects", response="y1", within="g = r").iloc[0]
    contrast = peer.t_test("-h[T.v] - g[T.r]:h[T.v] = 0")
    assert (found.estimate, found.p) == pytest.approx((contrast.effect[0], float(contrast.pvalue)), abs=1e-6)
    assert_allclose(analysis.figure("interaction_plot").body.panels[0].layers[0].y, means.xs("p", level="g"))
