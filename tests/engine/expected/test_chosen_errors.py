"""Whichever errors are chosen reach every standard error, interval and p."""

import itertools

import numpy as np
import pandas as pd
from scipy import stats

from mvlr_engine.reading import from_frame
from tests.engine.expected.cases import CHOSEN_ERRORS, SANDWICHES
from tests.engine.expected.compare import (
    Drawn,
    Ellipse,
    assert_close,
    assert_figure,
    assert_near,
    assert_table,
    covers,
    guide,
)
from tests.engine.expected.sandwich import Sandwich
from tests.engine.expected.series import Series, SeriesHC3
from tests.engine.expected.textbook import Claim, correlation_of, holm
from tests.samples import synthetic

EVERY = list(CHOSEN_ERRORS)
BY_REML, BY_SPREAD_TREND, ROUNDED_DF = 3e-3, 1e-3, 1e-2
MEAN_DF = 2e-2  # a series' joint test averages the degrees of freedom of L's rows, in any orthonormal basis


def share(case, joint=False):
    """The arithmetic is exact but where it iterates."""
    if joint:
        return {Sandwich: BY_SPREAD_TREND, Series: MEAN_DF, SeriesHC3: BY_REML}.get(case.kind, 1e-7)
    return BY_REML if issubclass(case.kind, Series) else 1e-7


def estimates(book, row, **keys):
    estimate, error, df = book.estimate(row)
    margin = error * stats.t.isf(book.alpha / 2, df)
    test = {"t": estimate / error, "p": 2 * stats.t.sf(np.abs(estimate / error), df)}
    values = {
        "estimate": estimate,
        "std_error": error,
        "df": df,
        "ci_low": estimate - margin,
        "ci_high": estimate + margin,
    }
    return pd.DataFrame(keys | {"response": book.responses} | values | test)


def assert_columns(table, expected, keys, tolerance):
    """Only some of a table's columns, in the rows' own order."""
    for key in keys:
        assert_near(table, expected, key, tolerance)


def term_claims(book):
    return dict(zip(["(Model)", *book.labels], map(book.claim, [None, *book.terms]), strict=True))


def own_claims(book):
    def matrix(rows, names):
        return pd.DataFrame(rows, columns=names, dtype=float).fillna(0).to_numpy()

    return {
        each["name"]: Claim(
            matrix(each["L"], book.names),
            matrix(each["M"], book.responses).T if "M" in each else np.eye(book.m),
            np.array(each["C"]),
        )
        for each in book.options["hypotheses"]
    }


def by_response(book, claim):
    return pd.DataFrame([book.test(claim._replace(right=each[:, None])) for each in np.eye(book.m)])


@covers(cases=EVERY)
def test_coefficients(case):
    book = case.book
    expected = pd.concat(estimates(book, row) for row in np.eye(book.k)).sort_values("response", kind="stable")
    assert_columns(case.table("coefficients"), expected, expected.columns[1:], share(case))


@covers("marginal_means", cases=EVERY)
def test_marginal_means(case):
    book = case.book
    levels = [(factor, level) for factor in book.levels for level in book.levels[factor]]
    expected = pd.concat(estimates(book, book.averaged(**{f: level}), factor=f, level=level) for f, level in levels)
    assert_table(case.table("marginal_means"), expected.drop(columns=["t", "p"]), share=share(case))


@covers(cases=EVERY)
def test_pairs_have_tukeys_adjustment_on_their_own_degrees_of_freedom(case):
    """SciPy's studentized range is slow, so the interval is checked by its tail, and in one row."""
    book, table = case.book, case.table("pairwise").to_frame().query("factor == 'g'")
    rows = [book.averaged(g=a) - book.averaged(g=b) for a, b in itertools.combinations("pqr", 2)]
    expected = pd.concat(estimates(book, row) for row in rows).sort_values("response", kind="stable")
    assert_columns(table, expected, ["estimate", "std_error", "df", "t"], share(case))
    ours, theirs = table.iloc[4], expected.iloc[4]
    sizes = np.array([abs(theirs.t), (ours.ci_high - ours.estimate) / theirs.std_error])
    tails = {"p": stats.studentized_range.sf(np.sqrt(2) * sizes, 3, theirs.df)}
    assert_near({"p": [ours.p, book.alpha]}, tails, "p", max(share(case), 1e-5))


@covers("joint_tests", cases=EVERY)
def test_the_joint_test_of_each_term(case):
    expected = [{"term": label} | case.book.test(claim) for label, claim in term_claims(case.book).items()]
    assert_table(case.table("joint_tests"), expected, share=share(case, joint=True))


@covers("hypothesis_tests", cases=EVERY)
def test_hypotheses_with_m_and_c(case):
    expected = [{"name": name} | case.book.test(claim) for name, claim in own_claims(case.book).items()]
    assert_table(case.table("hypothesis_tests"), expected, share=share(case, joint=True))


@covers("comparison_test", cases=EVERY)
def test_the_comparison_is_the_test_of_the_coefficients_that_the_pinned_model_lacks(case):
    expected = case.book.test(Claim(np.eye(case.book.k)[3:], np.eye(case.book.m)))
    assert_table(case.table("comparison_test"), [expected], share=share(case, joint=True))


@covers(cases=EVERY)
def test_each_response_has_its_own_tests(case):
    whole, *terms = (by_response(case.book, claim) for claim in term_claims(case.book).values())
    keys, tolerance = ["f", "df1", "df2", "p"], share(case, joint=True)
    assert_columns(case.table("fit"), whole, keys, tolerance)
    expected = pd.concat(each.assign(p_holm=holm(each.p)) for each in terms)
    assert_columns(case.table("univariate_tests"), expected, [*keys, "p_holm"], tolerance)


@covers("robust_tests", "robust_hypotheses", cases=["HC3", "HC3, weighted"])
def test_wald_statistics_stand_beside_the_p_of_the_joint_test(case):
    book = case.book

    def row(claim):
        chi2, df2 = book.wald(claim), book.df - claim.size + 1
        hotelling = {"f": chi2 * df2 / (book.df * claim.size), "df1": claim.size, "df2": df2}
        return {"chi2": chi2, "p": book.test(claim)["p"]} | hotelling

    for id, key, claims in (("robust_tests", "term", term_claims), ("robust_hypotheses", "name", own_claims)):
        expected = pd.DataFrame({key: name} | row(claim) for name, claim in claims(book).items())
        assert_table(case.table(id), expected, share=BY_SPREAD_TREND)


def test_wald_statistics_are_given_only_with_named_standard_errors():
    grouped, wald = SANDWICHES["groups"], {"robust_tests", "robust_hypotheses"}
    assert not wald & set(grouped.analysis.table_ids())
    assert wald <= set(grouped.changed(standard_errors="bootstrap").analysis.table_ids())


def test_a_table_that_is_labelled_classical_has_no_bold():
    def has_bold(name):
        fields = CHOSEN_ERRORS[name].table("multivariate_tests").fields
        return any(each.bold is not None and each.bold.any() for each in fields)

    assert has_bold("classical") and not has_bold("HC3") and not has_bold("groups")


def at_point(book, point):
    """The design row; and for each response the mean, its error and df, and a new observation's variance about it.

    In a series the point is the next row.
    """
    (row,) = book.design(pd.DataFrame([point]))
    if isinstance(book, Series):
        return row, book.forecast(point, book.times[-1] + 1)
    return row, (*book.estimate(row), book.new_variance(row) / point.get(book.options.get("weights"), 1))


@covers("predictions", cases=EVERY)
def test_predictions(case):
    book = case.book

    def rows(number, point):
        found = at_point(book, point)[1]
        simultaneous = {f"simultaneous_{key}": values for key, values in book.intervals(*found, book.m).items()}
        values = {"fit": found[0], "std_error": found[1]} | book.intervals(*found) | simultaneous
        return pd.DataFrame({"point": number, "response": book.responses} | values)

    table, expected = case.table("predictions"), pd.concat(itertools.starmap(rows, enumerate(case.points, 1)))
    assert_table(table, expected, share=ROUNDED_DF)
    assert_columns(table, expected, ["fit", "std_error", "ci_low", "simultaneous_ci_high"], share(case))


@covers(cases=EVERY)
def test_the_profilers_band_is_what_if_at_each_of_its_points(case):
    point, panels = case.points[0], case.figure("profiler", at=case.points[0]).body.panels
    bands = [panel.layers[0] for panel in panels[:: len(case.book.predictors)]]
    for place in (0, 17, -1):
        alone = case.table("what_if", at=point | {"a": bands[0].x[place]})
        assert_close([band.low[place] for band in bands], alone["ci_low"])
        assert_close([band.high[place] for band in bands], alone["ci_high"])


@covers(cases=EVERY)
def test_each_row_of_a_long_file_is_predicted_as_what_if_would(case):
    """In a series they are all given the next row's time."""
    rows = synthetic(300, 20)[list(case.points[0])]
    times = {"t": case.book.times[-1] + 1} if case.kind in (Series, SeriesHC3) else {}
    table = case.analysis.predict(from_frame(rows.assign(**times)))
    for place in (0, 150, 299):
        alone = case.table("what_if", at=rows.iloc[place].to_dict())
        for heading, key in {"Predicted {}": "fit", "{} low": "pi_low", "{} high": "pi_high"}.items():
            assert_close([table[heading.format(name)][place] for name in case.responses], alone[key])


@covers("joint_region", cases=EVERY)
def test_the_joint_region_has_the_errors_and_the_correlation_of_the_two_means(case):
    book, point, pair = case.book, case.points[0], [2, 0]
    row, (centre, error, df, new) = at_point(book, point)
    correlation = correlation_of(book.covariance(Claim(row[None], np.eye(book.m)[:, pair])))
    of_mean = correlation * np.outer(error[pair], error[pair])
    of_new = of_mean + (correlation_of(book.s) * np.sqrt(np.outer(new, new)))[np.ix_(pair, pair)]
    observed, tolerance = case.frame.loc[np.sort(book.rows.index)], share(case)
    layers = [
        Drawn("Points", x=observed.y3, y=observed.y1, positions=observed.index),
        Ellipse(centre[pair], of_new, book.radius(2, book.df_of_new(error, df, new)[pair].min()), ROUNDED_DF),
        Ellipse(centre[pair], of_mean, book.radius(2, df[pair].min()), tolerance),
        Drawn("Points", tolerance, x=centre[2:], y=centre[:1]),
        guide(9.0, vertical=True),
        guide(12.5),
        guide(15.0),
    ]
    assert_figure(case.figure("joint_region", at=point, first="y3", second="y1"), [layers])
