"""The results of partial least squares, against NIPALS and plain formulas."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import mvlr_engine as mvlr
from tests.engine.expected.compare import Drawn, assert_figure, assert_matrix, assert_table, guide
from tests.engine.spectra import Nipals, calibration, left_out_errors, spectra

ROWS, WIDTH, COUNT, TRIED = 40, 55, 3, 20
RESPONSES, COMPONENTS = ["y1", "y2"], ["Component 1", "Component 2", "Component 3"]
covers = pytest.mark.covers


@pytest.fixture(scope="module", params=[True, False], ids=["scaled", "centred"])
def case(request):
    frame, scale, folds = spectra(ROWS, WIDTH, seed=1), request.param, np.arange(ROWS) // 8
    frame["y2"] *= 3
    x, y = frame.iloc[:, 2:].to_numpy(), frame[RESPONSES].to_numpy()
    analysis, book = (
        mvlr.analyze(frame, calibration(frame, components=COUNT, scale=scale, folds=5)),
        Nipals(x, y, COUNT, scale),
    )
    errors = np.array([left_out_errors(x, y, folds, count, scale=scale) for count in range(TRIED + 1)])
    distances = np.hstack(
        [Nipals(x[folds != k], y[folds != k], COUNT, scale).distances(x[folds == k]) for k in range(5)]
    )
    names, table, figure = list(frame)[2:], analysis.table, analysis.figure
    # Each component's sign is arbitrary.
    signs = np.sign([table("pls_weights")[name] @ book.w[:, a] for a, name in enumerate(COMPONENTS)])
    scores, rmse = book.t / book.t.std(axis=0) * signs, np.sqrt((errors**2).mean(axis=1))
    return SimpleNamespace(**locals())


@covers("coefficient_spectrum")
def test_coefficients(case):
    b = case.book.coefficients
    standardised = np.vstack([np.full(2, np.nan), b[1:] * case.x.std(axis=0)[:, None] / case.y.std(axis=0)])
    names = {"response": np.repeat(RESPONSES, WIDTH + 1), "coefficient": ["(Intercept)", *case.names] * 2}
    assert_table(case.table("coefficients"), names | {"estimate": b.T.ravel(), "standardized": standardised.T.ravel()})
    r2 = 1 - case.rmse[COUNT] ** 2 / case.y.var(axis=0)
    rows = ["(Intercept)", *case.names, "Cross-validated R²"]
    assert_matrix(case.table("coefficient_grid"), rows, RESPONSES, np.vstack([b, r2]))
    fitted = 1 - (case.y - case.book.predict(case.x)).var(axis=0) / case.y.var(axis=0)
    expected = {"response": RESPONSES, "predicted_r2": r2, "predicted_error": case.rmse[COUNT], "r2": fitted}
    assert_table(case.table("fit"), expected)
    lines = [[guide(0), Drawn("Line", x=1100 + 2 * np.arange(WIDTH), y=each)] for each in b[1:].T]
    assert_figure(case.figure("coefficient_spectrum"), lines)


@covers("cross_validation", "cross_validation_plot")
def test_the_curve(case):
    counts, r2 = np.arange(TRIED + 1), 1 - case.rmse**2 / case.y.var(axis=0)
    expected = {"components": counts.repeat(2), "response": RESPONSES * (TRIED + 1)}
    assert_table(case.table("cross_validation"), expected | {"rmse": case.rmse.ravel(), "r2": r2.ravel()})
    panels = [
        [guide(COUNT, True), guide(0), Drawn("Line", x=counts, y=each), Drawn("Points", x=counts, y=each)]
        for each in case.rmse.T
    ]
    assert_figure(case.figure("cross_validation_plot"), panels)


@covers("importance", "importance_plot")
def test_vip(case):
    explained = (case.book.q**2).sum(axis=0) * (case.book.t**2).sum(axis=0)
    vip = np.sqrt(WIDTH * case.book.w**2 @ explained / explained.sum())
    assert_table(case.table("importance"), {"coefficient": case.names, "vip": vip})
    assert_figure(case.figure("importance_plot"), [[guide(1), Drawn("Line", x=1100 + 2 * np.arange(WIDTH), y=vip)]])


@covers("components", "pls_weights", "pls_loadings", "pls_response_loadings")
def test_what_the_components_are_made_of(case):
    x, y = (case.x - case.x.mean(axis=0)) / case.book.x_sd, case.y - case.y.mean(axis=0)
    p, c = x.T @ case.scores / ROWS, y.T @ case.scores / ROWS
    assert_matrix(case.table("pls_weights"), case.names, COMPONENTS, case.book.w * case.signs)
    assert_matrix(case.table("pls_loadings"), case.names, COMPONENTS, p)
    assert_matrix(case.table("pls_response_loadings"), RESPONSES, COMPONENTS, c)
    shares = np.vstack([(p**2).sum(axis=0) / x.var(axis=0).sum(), c**2 / y.var(axis=0)[:, None]])
    expected = {"of": np.repeat(["(the predictors)", *RESPONSES], COUNT), "component": [1, 2, 3] * 3}
    assert_table(case.table("components"), expected | {"share": shares.ravel(), "cumulative": shares.cumsum(1).ravel()})


@covers("scores", "score_plot", "distance_plot")
def test_scores_distances_and_errors(case):
    rows, (along, away) = np.arange(ROWS), case.distances
    expected = {"row": rows + 1, "sheet_row": rows + 1, "score_distance": along, "model_distance": away}
    assert_table(case.table("scores"), expected | {f"score_{a + 1}": case.scores[:, a] for a in range(COUNT)})
    points = Drawn("Points", x=case.scores[:, 0], y=case.scores[:, 1], positions=rows)
    assert_figure(case.figure("score_plot"), [[guide(0, True), guide(0), points]])
    roots, t = case.distances ** (2 / 3), stats.t.ppf(0.995, ROWS - 1) * np.sqrt(1 + 1 / ROWS)
    limits = np.maximum((roots.mean(axis=1) + t * roots.std(axis=1, ddof=1)) ** 1.5, np.sort(case.distances)[:, -2])
    guides = [Drawn("Guide", slack=1e-4, value=limit) for limit in limits]
    assert_figure(case.figure("distance_plot"), [[*guides, Drawn("Points", x=along, y=away, positions=rows)]])

    errors, fitted = case.errors[COUNT, :, 1], case.book.predict(case.x)[:, 1]
    expected = {"row": rows + 1, "sheet_row": rows + 1, "fitted": fitted, "predicted": case.y[:, 1] - errors}
    assert_table(case.table("observations", response="y2"), expected | {"residual": errors})


def test_a_prediction_interval_is_the_out_of_sample_error_widened_by_leverage(case):
    point = dict(zip(case.names, case.x[0], strict=True))
    found, leverage = case.table("what_if", at=point), (1 + case.scores[0] @ case.scores[0]) / ROWS
    margin = stats.t.ppf(0.975, ROWS) * case.rmse[COUNT] * np.sqrt((1 + leverage) / (1 + (COUNT + 1) / ROWS))
    assert found["pi_high"] == pytest.approx(case.book.predict(case.x[0]) + margin)
