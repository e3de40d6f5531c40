"""The Predict tab."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from mvlr_engine.reading import from_frame
from tests.engine.expected.cases import CASES, LIMITS, SEVERAL_RESPONSES, WITH_BLANKS, sheet_rows
from tests.engine.expected.compare import (
    Drawn,
    Ellipse,
    assert_close,
    assert_figure,
    assert_table,
    covers,
    guide,
    words,
)
from tests.engine.expected.textbook import Textbook
from tests.samples import RESPONSES, analyse, edited, synthetic

CHANCE_SLACK = {"chance": 0.001}


def intervals(book, points, jointly=1):
    """Each value is points × responses."""
    fit, mean, new = book.predict(points)
    ci, pi = (book.radius(jointly) * np.outer(np.sqrt(variance), book.sigma) for variance in (mean, new))
    return {"fit": fit, "ci_low": fit - ci, "ci_high": fit + ci, "pi_low": fit - pi, "pi_high": fit + pi}


def limits_of(book):
    """The lower limits, and the upper."""
    limits = np.array([LIMITS[name] for name in book.responses], float)
    return np.where(np.isnan(limits), [-np.inf, np.inf], limits).T


def chance_of_all(book, point):
    (fit,), _, (new,) = book.predict([point])
    low, high = limits_of(book)
    return stats.multivariate_t(fit, new * book.s, book.df).cdf(high, lower_limit=low, maxpts=20_000, random_state=0)


def limit_guides(response, vertical=False):
    return [guide(limit, vertical) for limit in LIMITS[response] if limit is not None]


@covers("predictions")
def test_scenarios_have_the_intervals_of_statsmodels_and_hotellings_simultaneous_ones(case):
    book, points = case.book, pd.DataFrame(case.points)
    joint = intervals(book, points, book.m)

    def rows(j):
        peer = sm.WLS(book.y[:, j], book.x, book.w).fit()
        found = peer.get_prediction(book.design(points), weights=np.asarray(points.get("w", 1.0)))
        single = found.summary_frame(book.alpha)
        single.columns = ["fit", "std_error", "ci_low", "ci_high", "pi_low", "pi_high"]
        simultaneous = {f"simultaneous_{key}": values[:, j] for key, values in joint.items() if key != "fit"}
        return single.assign(point=[1, 2, 3], response=book.responses[j], **simultaneous)

    assert_table(case.table("predictions"), pd.concat(map(rows, range(book.m))))


@covers("scenarios")
def test_each_scenario_has_the_multivariate_t_chance_of_meeting_all_limits(case):
    book = case.book
    expected = {
        f"Predicted {name}": fit for name, fit in zip(book.responses, book.predict(case.points)[0].T, strict=True)
    }
    expected |= {"point": [1, 2, 3], "chance": [chance_of_all(book, point) for point in case.points]}
    assert_table(case.table("scenarios"), expected, CHANCE_SLACK)


@covers("what_if")
def test_what_if_has_single_or_simultaneous_intervals_and_each_responses_chance(case):
    book, point = case.book, case.points[0]
    (fit,), _, (new,) = book.predict([point])
    low, high = stats.t.cdf(limits_of(book), book.df, fit, np.sqrt(new) * book.sigma)
    for kind, jointly in list({"Single": 1, "Simultaneous": book.m}.items())[: book.m]:
        table = case.table("what_if", at=point, intervals=kind)
        expected = {key: values[0] for key, values in intervals(book, [point], jointly).items()}
        assert_table(table, {"response": book.responses, "chance": high - low} | expected, CHANCE_SLACK)
    stated = float(table.lead.partition("all the limits: ")[2].partition("%")[0].lstrip("<> ")) / 100
    assert stated == pytest.approx(chance_of_all(book, point), abs=0.0015)


def test_what_if_starts_at_the_means_and_the_commonest_level():
    case = CASES["plain"].changed(CASES["plain"].frame.round({"a": 1}))
    book, table = case.book, case.table("what_if")
    a, b, g = re.search(r"At a = ([\d.]+), b = ([\d.]+), g = (\w)\.", words(table)).groups()
    assert_close(table["fit"], book.predict([{"a": float(a), "b": float(b), "g": g}])[0][0])
    assert g == book.rows.g.mode()[0]
    for name, shown in (("a", a), ("b", b)):
        assert len(shown) <= 5 and abs(float(shown) - book.rows[name].mean()) < 0.005 * book.rows[name].std()


@pytest.mark.parametrize(("function", "undo"), [("log", np.exp), ("sqrt", np.square)])
def test_a_transformed_response_is_also_given_in_its_own_units(function, undo):
    frame, point, forward = synthetic(), {"b": 4.0}, getattr(np, function)
    data = edited(frame, derived=[("new y", function, "y1"), ("new b", function, "b")])
    book = Textbook(frame.assign(y1=forward(frame.y1), b=forward(frame.b)), ["y1"], ["b"])
    values = {key: each[0, 0] for key, each in intervals(book, [{"b": forward(4.0)}]).items()}
    restored = {key: undo(value) for key, value in values.items()}
    expected = [{"response": "new y"} | values, {"response": "y1 (median)"} | restored]
    assert_table(analyse(data, ["new b"], ["new y"]).table("what_if", at=point), expected)


def test_a_point_extrapolates_just_beyond_the_datas_range_or_largest_leverage():
    case = CASES["weighted"]
    book, a = case.book, case.book.rows.a
    grid = [
        case.points[0] | {"a": float(each), "b": float(b)}
        for each in (a.min() - 0.01, a.min(), a.mean(), a.max(), a.max() + 0.01)
        for b in (book.rows.b.min(), book.rows.b.mean())
    ]
    points = pd.DataFrame([point | cell for point in grid for cell in ({"g": "p", "h": "u"}, {"g": "r", "h": "v"})])
    outside, hidden = ~points.a.between(a.min(), a.max()), book.predict(points)[1] > (book.h / book.w).max()
    notes = pd.Series(case.changed(predict=points.to_dict("records")).table("scenarios")["note"]).fillna("")
    assert list(notes.str.contains("a is outside")) == list(outside)
    assert list(notes.str.contains("in this combination")) == list(hidden & ~outside)
    assert 0 < (hidden & ~outside).sum() < (~outside).sum()


def predicted_rows(book, rows):
    found = intervals(book, rows)
    expected = rows[book.predictors].assign(row=rows.index + 1, sheet_row=sheet_rows(rows.index))
    for j, name in enumerate(book.responses):
        for heading, key in ((f"Predicted {name}", "fit"), (f"{name} low", "pi_low"), (f"{name} high", "pi_high")):
            expected[heading] = found[key][:, j]
    return expected


@covers("sheet_predictions", cases=WITH_BLANKS)
def test_rows_that_lack_a_response_get_prediction_intervals(case):
    book, rows, table = case.book, case.frame[case.frame.y2.isna()], case.table("sheet_predictions")
    assert_table(table, predicted_rows(book, rows).assign(t=rows.t))
    assert table.lead.startswith("2 rows predicted")


@covers("file_predictions")
def test_each_row_of_another_file_gets_prediction_intervals_with_its_own_weight_or_1(case):
    rows = synthetic(60, 20).drop(columns=RESPONSES)
    for given in (rows, rows.drop(columns="w")):
        assert_table(case.analysis.predict(from_frame(given)), predicted_rows(case.book, given))


def test_more_rows_than_fit_in_one_block_are_each_predicted():
    frame = synthetic(120_000)
    frame.loc[60:, "y1"] = np.nan
    book = Textbook(frame[:60], RESPONSES, ["a", "b", "g"])
    table = analyse(frame, book.terms).table("sheet_predictions")
    assert_close(table["Predicted y2"], book.design(frame[60:]) @ book.b[:, 1])


@covers("profiler")
def test_the_profiler_moves_one_predictor_over_its_range_with_the_means_interval(case):
    book, point = case.book, case.points[1]

    def layers(j, name):
        levels, column = book.levels.get(name), book.rows[name]
        x = range(len(levels)) if levels else np.linspace(column.min(), column.max(), 41)
        found = intervals(book, [point | {name: value} for value in levels or x])
        y, band = found["fit"][:, j], {"low": found["ci_low"][:, j], "high": found["ci_high"][:, j]}
        if levels:
            return [Drawn("Intervals", places=x, centres=y, **band), guide(levels.index(point[name]), True)]
        return [Drawn("Band", x=x, **band), Drawn("Line", x=x, y=y), guide(point[name], True)]

    panels = [layers(j, name) + limit_guides(book.responses[j]) for j in range(book.m) for name in book.predictors]
    assert_figure(case.figure("profiler", at=point), panels)


@covers("joint_region", cases=SEVERAL_RESPONSES)
def test_joint_regions_have_hotellings_radius_for_two_responses(case):
    book, point, pair = case.book, case.points[0], [case.book.m - 1, 0]
    (fit,), (mean,), (new,) = book.predict([point])
    first, second = book.responses[-1], book.responses[0]
    layers = [
        Drawn("Points", x=book.rows[first], y=book.rows[second], positions=book.rows.index),
        *(Ellipse(fit[pair], variance * book.s[pair][:, pair], book.radius(2)) for variance in (new, mean)),
        Drawn("Points", x=fit[-1:], y=fit[:1]),
        *limit_guides(first, vertical=True),
        *limit_guides(second),
    ]
    assert_figure(case.figure("joint_region", at=point, first=first, second=second), [layers])
