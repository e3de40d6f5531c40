"""The best settings and the maps, against the textbook's predictions on a dense grid."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.engine.expected.cases import LIMITS
from tests.engine.expected.compare import COMPARED, Drawn, assert_close, assert_table, covers, guide
from tests.engine.expected.test_predict import chance_of_all, limits_of

CURVED = ("slopes by group",)
MAPPED = ("plain", "weighted", "in sequence")


@covers("best_settings", "trade_off", "trade_off_plot", cases=CURVED)
def test_the_best_at_each_chance_is_as_good_as_any_on_a_grid(case):
    limits = {"y1": [None, 15.0]}
    case = case.changed(goals={"y2": "maximise"}, limits=limits, least_chance=0.8)
    book, a = case.book, case.book.rows.a
    grid = pd.DataFrame([{"a": each, "g": g} for each in np.linspace(a.min(), a.max(), 400) for g in "pqr"])

    def predicted(points):
        fit, leverage, new = book.predict(points)
        return fit, leverage, stats.t.cdf(15, book.df, fit[:, 0], np.sqrt(new) * book.sigma[0])

    on_grid, leverage, chances = predicted(grid)
    table = case.table("trade_off")
    points = table.to_frame()[book.predictors]
    fit, _, plain = predicted(points)
    chance = table["chance"]
    assert len(table) > 2 and (chance < plain + 0.001).all() and (chance > plain - 0.03).all()
    expected = {f"Predicted {name}": each for name, each in zip(book.responses, fit.T, strict=True)}
    assert_table(table, points.assign(chance=chance, **expected))
    for height, least in zip(fit[:, 1], plain, strict=True):
        assert height >= on_grid[(chances >= least) & (leverage <= book.h.max()), 1].max(initial=0) - 0.02
    row = np.argmax(chance >= 0.8)
    values = [points.a[row], np.nan, *fit[row], chance[row]]
    assert_table(case.table("best_settings"), {"name": ["a", "g", *book.responses, "In all limits"], "value": values})
    assert case.table("best_settings")["level"][1] == points.g[row]
    (panel,) = case.figure("trade_off_plot").body.panels
    least, line, points, chosen = panel.layers
    guide(80, vertical=True).check(least, "least chance")
    for layer, kind in ((line, "Line"), (points, "Points")):
        Drawn(kind, 0.1, x=100 * chance, y=fit[:, 1]).check(layer, kind)
    assert (chosen.x[0], chosen.y[0]) == pytest.approx((100 * chance[row], fit[row, 1]))
    COMPARED.add("trade_off_plot")


def grid_of(case, layer):
    rows = case.book.rows
    assert_close([layer.x[[0, -1]], layer.y[[0, -1]]], [[rows[name].min(), rows[name].max()] for name in "ba"])
    return pd.DataFrame([case.points[0] | {"b": b, "a": a} for b in layer.x for a in layer.y])


@covers("contours", cases=MAPPED)
def test_contours_are_of_the_predictions_with_what_the_data_do_not_support_hatched(case):
    book, point = case.book, case.points[0]
    figure = case.figure("contours", at=point, across="b", up="a")
    for j, panel in enumerate(figure.body.panels):
        surface, limits, hatched, data, across, up, here = panel.layers
        grid = grid_of(case, surface)
        fit, leverage, _ = book.predict(grid)
        assert_close(surface.values.ravel(), fit[:, j])
        assert 3 <= len(surface.levels) <= 8 and list(map(float, surface.labels)) == list(surface.levels)
        assert list(limits.levels) == [each for each in LIMITS[book.responses[j]] if each is not None]
        numbers = book.rows[["a", "b"]]
        inverse = np.linalg.inv(numbers.cov())
        own, far = (
            ((each - numbers.mean()) @ inverse).to_numpy() * (each - numbers.mean())
            for each in (numbers, grid[["a", "b"]])
        )
        beyond = (leverage > (book.h / book.w).max()) | (far.sum(axis=1) > own.sum(axis=1).max())
        assert list(hatched.values.ravel() > 0) == list(beyond)
        alike = book.rows[np.all([book.rows[name] == point[name] for name in book.levels], axis=0)]
        Drawn("Points", x=alike.b, y=alike.a, positions=alike.index).check(data, "data")
        assert (across.value, up.value) == (here.x[0], here.y[0]) == (point["b"], point["a"])
    COMPARED.add("contours")


@covers("overlay", cases=MAPPED)
def test_the_overlay_shades_what_meets_all_limits_and_more_strongly_what_is_likely_to(case):
    case = case.changed(least_chance=0.3)
    book = case.book
    within, likely, *_ = case.figure("overlay", at=case.points[0], across="b", up="a").body.panels[0].layers
    grid, (low, high) = grid_of(case, within), limits_of(book)
    fit = book.predict(grid)[0]
    assert list(within.values.ravel() > 0) == list(((fit > low) & (fit < high)).all(axis=1))
    for i in np.argsort(np.abs(likely.values.ravel()))[:3]:
        stated = stats.norm.cdf(likely.values.ravel()[i] + stats.norm.ppf(0.3))
        assert stated == pytest.approx(chance_of_all(book, grid.iloc[i].to_dict()), abs=0.006)
    COMPARED.add("overlay")
