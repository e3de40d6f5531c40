"""Autoregressive errors: their estimates, their gaps, and forecasts."""

import numpy as np
import pandas as pd
import pytest

from mvlr_engine.reading import from_frame
from tests.engine.expected.cases import GAPPED, SERIES, Case, serial, sheet_rows
from tests.engine.expected.compare import Drawn, assert_close, assert_figure, assert_table, covers, words
from tests.engine.expected.series import GLS, Series, reml
from tests.samples import analyse

AHEAD = np.arange(1, 13)
ROUNDED_DF = 1e-2


def autoregression(book):
    return [
        {"response": response, "lag": lag, "estimate": estimate}
        for response, fit in zip(book.responses, book.fits, strict=True)
        for lag, estimate in enumerate(fit.phi, 1)
    ]


def assert_fit(analysis, book, share):
    """φ to within `share`, and B and its errors to within that share of an error."""
    assert_table(analysis.table("autoregression"), autoregression(book), {"estimate": share})
    table, errors = analysis.table("coefficients"), np.sqrt([np.diag(each.covariance) for each in book.fits]).ravel()
    assert_close((table["estimate"] - book.b.T.ravel()) / errors, 0, slack=share)
    assert_close(table["std_error"] / errors, 1, slack=share)


@covers("autoregression", cases=list(SERIES))
def test_the_autoregression_is_that_of_dense_reml(case):
    assert_table(case.table("autoregression"), autoregression(case.book), {"estimate": 5e-4})
    assert_close(case.table("fit")["sigma"], np.sqrt(np.diag(case.book.s)), slack=5e-4)
    gaps = np.count_nonzero(np.diff(case.book.times) > 1)
    assert (f"{gaps} gaps" in words(case.table("autoregression"))) == (gaps > 0)


def test_given_the_autoregression_the_fit_is_exactly_generalised_least_squares():
    case = SERIES["order 1, gaps"]
    book, table = case.book, case.table("coefficients")
    x, y = book.root_w * book.x, book.root_w * book.y
    fits = [GLS(x, y[:, j], book.times, case.table("autoregression")["estimate"][j : j + 1]) for j in range(book.m)]
    assert_close(table["estimate"], np.hstack([each.b for each in fits]))
    assert_close(table["std_error"], np.hstack([np.sqrt(np.diag(each.covariance)) for each in fits]))


def test_with_no_order_column_a_row_that_is_left_out_is_a_gap():
    frame = GAPPED.sort_values("t", ignore_index=True)
    case = Case(frame, ["a", "g"], ["y2"], excluded=[0, 20, 21, 22], kind=Series, autoregressive=1)
    assert_fit(case.analysis, case.book, 1e-3)


@pytest.mark.parametrize("beat", ["D", "W", "MS", "QE"])
def test_a_date_that_is_skipped_is_a_gap(beat):
    frame = serial(70, 3).query("t not in (110, 111, 112, 140)")
    dates = pd.date_range("2001-01-01", periods=70, freq=beat)[frame.t.astype(int) - 100]
    analysis = analyse(frame.assign(t=dates), ["a"], ["y1"], order_by="t", autoregressive=1)
    assert_fit(analysis, Series(frame, ["y1"], ["a"], order_by="t", autoregressive=1), 1e-3)
    following = pd.date_range("2001-01-01", periods=82, freq=beat)[70:]
    assert list(analysis.table("forecasts").to_frame().t) == list(following)


def test_across_gaps_a_higher_order_is_close_to_exact():
    """The product foretells a row from as many rows as the order, and just after a gap earlier ones would help too."""
    frame = serial(120, 5, (0.5, 0.3))
    case = Case(frame, ["a", "g"], excluded=range(10), kind=Series, order_by="t", autoregressive=2)
    assert_fit(case.analysis, case.book, 0.05)


@pytest.mark.parametrize("phi", [(0.0,), (0.7,), (0.4, 0.45), (0.2, 0.0, 0.6)], ids=str)
def test_the_chosen_order_has_the_least_deviance_plus_three_for_each_lag(phi):
    case = Case(serial(90, 6, phi), ["a", "b", "g"], ["y3"], order_by="t", autoregressive=True)
    book = case.book
    x, y, times = book.x[book.in_time], book.y[book.in_time, 0], np.arange(book.n)
    fits = [reml(x, y, times, order)[0] for order in range(1, 5)]
    best = min(fits, key=lambda fit: fit.deviance + 3 * len(fit.phi))
    assert_close(case.table("autoregression")["estimate"], best.phi, slack=2e-3)


def forecasts(book, points, times):
    """A row for each point, headed as in the tables."""

    def row(point, time):
        found = book.forecast(point, time)
        interval = book.intervals(*found)
        cells = {"Predicted {}": found[0], "{} low": interval["pi_low"], "{} high": interval["pi_high"]}
        return {key.format(name): values[j] for key, values in cells.items() for j, name in enumerate(book.responses)}

    return pd.DataFrame(map(row, points, times))


@covers("forecasts", "forecast_plot", cases=list(SERIES))
def test_forecasts_are_the_normal_distribution_given_every_row_so_far(case):
    book, point = case.book, case.points[0]
    times, past = book.times[-1] + AHEAD, book.rows[-48:]
    expected = forecasts(book, [point] * len(times), times)
    table = case.table("forecasts", at=point)
    assert_table(table, expected.assign(ahead=AHEAD, t=times), share=ROUNDED_DF)
    panels = [
        [
            Drawn("Points", x=past.t, y=past[name], positions=past.index),
            Drawn("Band", 0.03, x=times, low=expected[f"{name} low"], high=expected[f"{name} high"]),
            Drawn("Line", 1e-3, x=times, y=expected[f"Predicted {name}"]),
        ]
        for name in book.responses
    ]
    assert_figure(case.figure("forecast_plot", at=point), panels)


def assert_predicted_rows(table, book, rows, positions, times):
    given = rows[book.predictors].reset_index(drop=True).assign(row=positions + 1, sheet_row=sheet_rows(positions))
    given = given.assign(t=np.asarray(times)) if "t" in rows else given
    assert_table(table, given.join(forecasts(book, rows.to_dict("records"), times)), share=ROUNDED_DF)


@covers("sheet_predictions", cases=["order 1, gaps"])
def test_a_row_that_lacks_a_response_is_forecast_from_those_before_it(case):
    rows = case.frame[case.frame.y2.isna() & case.frame.a.notna()]
    assert_predicted_rows(case.table("sheet_predictions"), case.book, rows, rows.index.to_numpy(), rows.t)


@pytest.mark.parametrize("steps", [[3, 1, 8], None], ids=["by their times", "in turn"])
def test_another_files_rows_are_forecast(steps):
    case = SERIES["order 1, gaps"]
    rows, times = pd.DataFrame(case.points), case.book.times[-1] + np.array(steps or [1, 2, 3])
    rows = rows.assign(t=times) if steps else rows
    table = case.analysis.predict(from_frame(rows))
    assert_predicted_rows(table, case.book, rows, np.arange(3), times)
