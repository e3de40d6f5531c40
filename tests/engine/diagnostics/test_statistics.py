"""Each statistic against another program, or against its definition with whole matrices."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg, stats
from statsmodels.stats import diagnostic
from statsmodels.stats.multivariate import test_cov_oneway as box_in_statsmodels

from mvlr_engine.support import blocks
from tests.engine.diagnostics.samples import RESPONSES, analysed, sound_frame


def column(analysis, test, key="statistic"):
    table = analysis.table("assumption_tests")
    return table[key][table["test"] == test]


def close(expected, rel=1e-8):
    return pytest.approx(expected, rel=rel)


@pytest.mark.parametrize(
    ("n", "d", "p"),
    [
        (12, 1.6539251758, 0.49360342),
        (60, 2.3158613805, 0.21349019),
        (400, 2.0232630990, 0.81328133),
    ],
)
def test_durbin_watson_matches_r(n, d, p):
    """lmtest::dwtest(a ~ x + z, alternative = "two.sided"), which is exact under 100 rows."""
    analysis = analysed(sound_frame(n))
    assert column(analysis, "durbin_watson")[0] == close(d)
    assert column(analysis, "durbin_watson", "p")[0] == pytest.approx(p, abs=1e-6)


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 300, 5000])
def test_shapiro_wilk_matches_scipy(n):
    frame = sound_frame(n)
    analysis, expected = analysed(frame, []), stats.shapiro(frame[RESPONSES], axis=0)
    assert column(analysis, "shapiro_wilk") == close(expected.statistic, 1e-6)
    assert column(analysis, "shapiro_wilk", "p") == close(expected.pvalue, 1e-4)


def test_tests_of_each_response_match_statsmodels():
    frame = sound_frame()
    analysis, x = analysed(frame), sm.add_constant(frame[["x", "z"]].to_numpy())
    for j, name in enumerate(RESPONSES):
        ols = sm.OLS(frame[name].to_numpy(), x).fit()
        expected = {
            "ljung_box": diagnostic.acorr_ljungbox(ols.resid, [10]).lb_pvalue.item(),
            "breusch_pagan": diagnostic.het_breuschpagan(ols.resid, x)[1],
            "spread_with_fitted": diagnostic.het_breuschpagan(ols.resid, sm.add_constant(ols.fittedvalues))[1],
            "spread_with_order": diagnostic.het_breuschpagan(ols.resid, sm.add_constant(np.arange(200)))[1],
            "jarque_bera": stats.jarque_bera(ols.resid).pvalue,
            "reset": diagnostic.linear_reset(ols, power=3, use_f=True).pvalue,
            "Adding z²: F": sm.OLS(frame[name].to_numpy(), np.c_[x, frame.z**2]).fit().pvalues[-1],
        }
        assert {test: column(analysis, test, "p")[j] for test in expected} == close(expected)


def test_box_m_matches_statsmodels():
    frame = sound_frame()
    groups = [group[RESPONSES] for _, group in frame.groupby("g")]
    expected = box_in_statsmodels([group.cov().to_numpy() for group in groups], [len(group) for group in groups])
    assert column(analysed(frame, ["g"]), "box_m", "p") == close(expected.pvalue_chi2)


def _left(y, x):
    return y - x @ np.linalg.lstsq(x, y)[0]


@pytest.mark.parametrize("intercept", [True, False])
def test_weighted_and_reordered_rows_in_several_blocks_match_the_definitions(intercept, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 1)
    n, m = 1027, 3  # the last block is shorter than the lags
    frame = sound_frame(n)
    analysis = analysed(frame, weights="w", order_by="t", intercept=intercept)
    frame = frame.sort_values("t")
    root, z = np.sqrt(frame[["w"]].to_numpy()), np.c_[np.ones(n), frame[["x", "z"]]]
    x, y = root * z[:, 1 - intercept :], root * frame[RESPONSES].to_numpy()
    r, df = _left(y, x), n - x.shape[1]
    c = r - r.mean(axis=0)
    inverse = np.linalg.inv(c.T @ c / n)

    steps = np.diff(linalg.null_space(x.T), axis=0)
    form, d = steps.T @ steps, np.sum(np.diff(r, axis=0) ** 2, axis=0) / np.sum(r * r, axis=0)
    variance = 2 * (np.sum(form**2) - form.trace() ** 2 / df) / (df * (df + 2))
    assert column(analysis, "durbin_watson", "p") == close(
        2 * stats.norm.sf(abs(d - form.trace() / df) / variance**0.5)
    )

    lagged = {lag: c[lag:].T @ c[:-lag] / n for lag in range(1, 11)}
    hosking = n * n * sum(np.trace(each.T @ inverse @ each @ inverse) / (n - lag) for lag, each in lagged.items())
    assert column(analysis, "hosking") == close(hosking)
    sd = c.std(axis=0)
    assert analysis.figure("lag_correlations").body.values == close(lagged[1] / np.outer(sd, sd))

    rest = _left(r, np.hstack([x, *(np.pad(r[:-lag], ((lag, 0), (0, 0))) for lag in range(1, 5))]))
    assert column(analysis, "breusch_godfrey", "raw") == close(np.linalg.det(rest.T @ rest) / np.linalg.det(r.T @ r))

    g = c @ inverse @ c.T
    assert column(analysis, "mardia_skewness", "raw") == close(np.mean(g**3))
    assert column(analysis, "mardia_kurtosis", "raw") == close(np.mean(g.diagonal() ** 2))

    products = np.transpose([r[:, i] * r[:, j] for i in range(m) for j in range(i + 1)])
    angles = linalg.subspace_angles(products - products.mean(axis=0), (z - z.mean(axis=0))[:, 1:])
    assert column(analysis, "breusch_pagan_multivariate") == close(n * np.sum(np.cos(angles) ** 2))

    fitted = ((y - r) / root)[:, :1]
    assert column(analysis, "spread_with_fitted", "raw")[0] == close(np.corrcoef(fitted[:, 0], r[:, 0] ** 2)[0, 1])
    after = np.sum(_left(y[:, 0], np.c_[x, root * fitted**2, root * fitted**3]) ** 2)
    assert column(analysis, "reset")[0] == close((r[:, 0] @ r[:, 0] / after - 1) * (df - 2) / 2)


@pytest.mark.parametrize(("values", "gain"), [(2, np.nan), (3, 1), (4, 2)])
def test_reset_counts_only_the_curves_that_the_design_can_show(values, gain):
    analysis = analysed(sound_frame().assign(x=np.arange(200) % values), ["x"])
    np.testing.assert_equal(column(analysis, "reset", "df1"), gain)


def test_influence_matches_deleting_the_row():
    frame = sound_frame(25)
    table = analysed(frame, weights="w").table("observations")
    root = np.sqrt(frame[["w"]].to_numpy())
    x, y = root * np.c_[np.ones(25), frame[["x", "z"]]], root * frame[RESPONSES].to_numpy()
    everyone, r = np.linalg.lstsq(x, y)[0], _left(y, x)
    assert table["fitted"] + table["residual"] == close(frame[RESPONSES].to_numpy().T.ravel())
    for row in range(25):
        others = np.delete(x, row, axis=0)
        without, sums = np.linalg.lstsq(others, np.delete(y, row, axis=0))[:2]
        variances = sums / 21 * (1 + x[row] @ np.linalg.solve(others.T @ others, x[row]))
        assert table["studentized"][row::25] == close((y[row] - x[row] @ without) / np.sqrt(variances))
        shift = x @ (everyone - without)
        assert table["cooks_distance"][row] == close(np.trace(shift @ np.linalg.solve(r.T @ r / 22, shift.T)) / 3)


def test_units_and_offsets_change_no_test():
    frame = sound_frame()
    changed = frame.assign(a=frame.a * 1e-8, b=frame.b * 1e8, c=frame.c + 1e6, x=frame.x * 1e-8, z=frame.z + 1e6)
    before, after = (analysed(each).table("assumption_tests")["p"] for each in (frame, changed))
    np.testing.assert_allclose(after, before, rtol=1e-6)
