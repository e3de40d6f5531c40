"""The check on new data, against plain formulas."""

import numpy as np
import pandas as pd
from scipy import linalg, stats

from tests.engine.expected.cases import serial
from tests.engine.expected.compare import Drawn, assert_close, assert_figure, assert_table, covers, guide
from tests.samples import RESPONSES, analyse, synthetic


def design(frame):
    return np.column_stack([np.ones(len(frame)), frame.a, frame.b, frame.g == "q", frame.g == "r"])


class Checked:
    """Weighted least squares on a case's frame, and 30 new rows of which one is wild and one has a blank."""

    def __init__(self, case):
        old, new = case.frame, synthetic(30, 78)
        new.loc[4, "y2"] += 9
        new.loc[9, "b"] = np.nan
        self.analysis = analyse(old, ["a", "b", "g"], weights="w").with_new_data(new)
        self.new = new = new.dropna()
        x, w, x0 = design(old), old.w.to_numpy(), design(new)
        v = np.linalg.inv(x.T @ (w[:, None] * x))
        b = v @ x.T @ (w[:, None] * old[RESPONSES].to_numpy())
        r = np.sqrt(w)[:, None] * (old[RESPONSES].to_numpy() - x @ b)
        self.nu = nu = len(old) - 5
        self.s = r.T @ r / nu
        self.predicted = x0 @ b
        self.e = new[RESPONSES].to_numpy() - self.predicted
        self.covariance = np.diag(1 / new.w) + x0 @ v @ x0.T
        self.t2 = np.sum(self.e @ np.linalg.inv(self.s) * self.e, axis=1) / self.covariance.diagonal()
        self.p = stats.f.sf(self.t2 * (nu - 2) / (3 * nu), 3, nu - 2)
        self.limit = stats.f.isf(0.005, 3, nu - 2) * 3 * nu / (nu - 2)
        self.rows = {"row": new.index + 1, "sheet_row": new.index + 1}
        left = 1 - w * np.sum(x @ v * x, axis=1)
        without = [(r.T @ r - np.outer(e, e) / h) / (nu - 1) for e, h in zip(r, left, strict=True)]
        self.fitted_t2 = np.array([e @ np.linalg.solve(s, e) / h for e, s, h in zip(r, without, left, strict=True)])


@covers("validation", "monitoring", "alarms", "new_data_verdict", cases=["plain"])
def test_tables_on_new_data(case):
    found = Checked(case)
    e, variance = found.e, np.outer(found.covariance.diagonal(), found.s.diagonal())
    t, std_error = stats.t.isf(0.025, found.nu), np.sqrt(found.covariance.mean() * found.s.diagonal())
    expected = {
        "response": RESPONSES,
        "rows": 29,
        "rmse": np.sqrt((e**2).mean(axis=0)),
        "expected_rmse": np.sqrt(variance.mean(axis=0)),
        "bias": e.mean(axis=0),
        "bias_margin": t * std_error,
        "bias_p": 2 * stats.t.sf(np.abs(e.mean(axis=0)) / std_error, found.nu),
        "coverage": (np.abs(e) <= t * np.sqrt(variance)).mean(axis=0),
        "r2": 1 - (e**2).sum(axis=0) / ((found.new[RESPONSES] - case.frame[RESPONSES].mean()) ** 2).sum().to_numpy(),
    }
    assert_table(found.analysis.table("validation"), expected)
    every = pd.DataFrame(found.rows | {"t2": found.t2, "p": found.p})
    assert_table(found.analysis.table("monitoring"), every)
    worst = np.arange(len(e)), np.abs(e / np.sqrt(variance)).argmax(axis=1)
    every = every.assign(response=np.take(RESPONSES, worst[1]), direction=np.where(e[worst] > 0, "high", "low"))
    every = every.assign(observed=found.predicted[worst] + e[worst], predicted=found.predicted[worst])
    assert_table(found.analysis.table("alarms"), every[every.p < 0.005])
    checks = ["overall", "bias", "spread", "correlation", "alarms", "stuck", "inputs", "rows"]
    verdicts = ["caution" if each in ("overall", "alarms") else "ok" for each in checks]
    assert_table(found.analysis.table("new_data_verdict"), {"check": checks, "verdict": verdicts})


@covers("validation_plot", "new_errors_plot", "monitoring_chart", cases=["plain"])
def test_figures_on_new_data(case):
    found, n = Checked(case), len(case.frame)
    colours = np.where(found.p < 0.005, -2, 0)
    panels = [
        [Drawn("Line", x=[x.min(), x.max()], y=[x.min(), x.max()]), Drawn("Points", x=x, y=y, groups=colours)]
        for x, y in zip(found.predicted.T, found.new[RESPONSES].to_numpy().T, strict=True)
    ]
    assert_figure(found.analysis.figure("validation_plot"), panels)
    reaches = 2 * np.sqrt(found.covariance.diagonal().mean() * found.s.diagonal())
    panels = [
        [guide(0), guide(reach), guide(-reach), Drawn("Points", x=found.rows["row"], y=e, groups=colours)]
        for reach, e in zip(reaches, found.e.T, strict=True)
    ]
    assert_figure(found.analysis.figure("new_errors_plot"), panels)
    before, top = found.fitted_t2, 5 * found.limit
    layers = [
        guide(found.limit),
        guide(0.5, vertical=True),
        Drawn("Points", x=np.arange(1 - n, 1), y=before, true_y=before, positions=np.arange(n)),
        Drawn("Points", x=np.arange(1, 30), y=found.t2.clip(max=top), true_y=found.t2, groups=colours),
    ]
    assert_figure(found.analysis.figure("monitoring_chart"), [layers])


def test_a_series_is_monitored_one_step_ahead_across_gaps():
    """By conditioning on every earlier row in the whole covariance matrix."""
    frame = serial(140, 5).sort_values("t", ignore_index=True)
    old, new = frame[:100], frame[103:].drop(index=[110, 111, 120])
    analysis = analyse(old, ["a", "b", "g"], ["y1"], autoregressive=1, order_by="t")
    phi, sigma = analysis.table("autoregression")["estimate"][0], analysis.fit.sigma()[0]
    both = pd.concat([old, new])
    gamma = phi ** np.abs(np.subtract.outer(both.t.to_numpy(), both.t.to_numpy())) / (1 - phi**2)
    white = linalg.solve_triangular(np.linalg.cholesky(gamma), np.c_[design(both), both.y1], lower=True)
    x, y = white[:, :-1], white[:, -1]
    v = np.linalg.inv(x[:100].T @ x[:100])
    errors = y[100:] - x[100:] @ v @ x[:100].T @ y[:100]
    expected = errors**2 / (sigma**2 * (1 + 1 / 95 + np.sum(x[100:] @ v * x[100:], axis=1)))
    table = analysis.with_new_data(new.sample(frac=1, random_state=0)).table("monitoring")
    assert_close(table["t2"][np.argsort(table["t"])], expected)
