"""What the plots of the residuals hold."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.tsa.stattools import acf

import mvlr_engine as mvlr
from mvlr_engine.diagnostics.statistics.smoother import smooth
from mvlr_engine.preparation.edits import ExcludeRows, prepare
from mvlr_engine.results.figure import Bars, Figure, Guide, Line, Points
from mvlr_engine.results.residuals import shape_plots
from mvlr_engine.results.residuals.entries import ENTRIES
from tests.engine.diagnostics.samples import RESPONSES, analysed, sound_frame

FRAME = sound_frame()
X, Y = np.c_[np.ones(200), FRAME[["x", "z"]]], FRAME[RESPONSES].to_numpy()
RESIDUALS = Y - X @ np.linalg.lstsq(X, Y)[0]


def layers(figure, kind, panel=0):
    return [layer for layer in figure.body.panels[panel].layers if isinstance(layer, kind)]


def test_residuals_in_order_have_the_sheets_rows_and_sigma_guides():
    analysis = analysed(FRAME)
    figure = analysis.figure("residual_order")
    (points,), sigma = layers(figure, Points, 1), np.sqrt(RESIDUALS[:, 1] @ RESIDUALS[:, 1] / 197)
    assert [panel.title for panel in figure.body.panels] == RESPONSES and figure.body.share_x
    assert points.x == pytest.approx(analysis.data.row_numbers) and points.y == pytest.approx(RESIDUALS[:, 1])
    assert sorted(guide.value / sigma for guide in layers(figure, Guide, 1)) == pytest.approx([-3, -2, 0, 2, 3])


def test_points_keep_their_rows_and_colours_when_ordered_by_date():
    analysis = analysed(FRAME.assign(t=pd.to_datetime(FRAME.t, unit="D")), order_by="t")
    figure = analysis.figure("residual_order", colour="g")
    (points,) = layers(figure, Points)
    assert figure.body.panels[0].x.dates and points.x.tolist() == list(range(200))
    assert points.y == pytest.approx(RESIDUALS[points.positions, 0])
    names = {colour: name for name, colour in figure.body.legend}
    assert [names[group] for group in points.groups] == FRAME.g[points.positions].tolist()


@pytest.mark.parametrize("id", ["residual_order", "residual_fitted"])
def test_an_excluded_row_stays_visible_with_its_error_of_prediction(id):
    full = analysed(FRAME)
    used, hollow = layers(mvlr.analyze(prepare(full.data, [ExcludeRows(np.array([0]))]), full.model).figure(id), Points)
    assert hollow.hollow and hollow.positions.tolist() == [0] and 0 not in used.positions
    assert hollow.y == pytest.approx(Y[0, 0] - X[0] @ np.linalg.lstsq(X[1:], Y[1:, 0])[0])


def test_one_outlier_among_many_rows_is_a_point_in_every_plot():
    frame = sound_frame(60_000)
    frame.loc[59_999, "a"] += 30
    analysis = analysed(frame, order_by="t")
    for entry in ENTRIES:
        if entry.kind is Figure and entry.id not in ("autocorrelations", "lag_correlations"):
            (points,) = layers(analysis.figure(entry.id), Points)
            along = points.x if entry.id in ("residual_histogram", "residual_pair") else points.y
            assert points.positions[along.argmax()] == 59_999, entry.id


def test_quantile_plots_pair_each_value_with_the_quantile_of_its_rank(monkeypatch):
    monkeypatch.setattr(shape_plots, "SORTED_AT_ONCE", 64)
    (normal,) = layers(analysed(FRAME).figure("normal_qq"), Points)
    assert normal.y == pytest.approx(RESIDUALS[normal.positions, 0])
    assert normal.x == pytest.approx(stats.norm.ppf((stats.rankdata(normal.y) - 3 / 8) / 200.25))
    (joint,) = layers(analysed(sound_frame(9000)).figure("distance_qq"), Points)
    assert joint.x == pytest.approx(stats.chi2.ppf((stats.rankdata(joint.y) - 0.5) / 9000, 3), rel=1e-5)


def test_bars_match_numpy_and_statsmodels():
    analysis = analysed(FRAME)
    (counts,), (lags,) = (layers(analysis.figure(id), Bars) for id in ("residual_histogram", "autocorrelations"))
    assert counts.heights == pytest.approx(np.histogram(RESIDUALS[:, 0], len(counts.x))[0])
    assert lags.heights == pytest.approx(acf(RESIDUALS[:, 0], nlags=24)[1:])


def test_the_ellipse_is_at_the_confidence_levels_distance():
    (outline,) = layers(analysed(FRAME).figure("residual_pair", first="c", second="a"), Line)
    pair, points = RESIDUALS[:, [2, 0]], np.array([outline.x, outline.y])
    assert np.sum(points * np.linalg.solve(pair.T @ pair / 197, points), 0) == pytest.approx(stats.chi2.ppf(0.95, 2))


def test_the_smoother_follows_a_curve_and_is_not_misled_by_a_cycle():
    x = np.arange(400_000.0)
    places, levels = smooth(x, np.sin(x / 1e5) + (x % 20 == 0))
    assert levels == pytest.approx(np.sin(places / 1e5) + 0.05, abs=0.02)
