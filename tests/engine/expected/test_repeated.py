"""Repeated measures, against the textbook's L·B·M with contrasts of its own."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

from tests.engine.expected.cases import EVERY_CASE
from tests.engine.expected.compare import Drawn, assert_figure, assert_table, covers
from tests.engine.expected.test_chosen_errors import share
from tests.engine.expected.textbook import Claim, f_test, four_tests

TIMES = ["pre", "post", "later"]
CLASSICAL = ["plain", "weighted", "factorial"]
OTHERS = ["HC3", "groups, weighted", "imputed", "order 2"]


def repeated(case):
    return case.analysis.with_model(case.analysis.model.changed(within={"time": TIMES}))


def claims(book):
    by_group = book.options.get("sum_of_squares") == "III"
    constant = book.averaged() if by_group else np.average(book.x, axis=0, weights=book.w)
    mean, contrasts = np.full((3, 1), 3**-0.5), linalg.helmert(3).T
    found = {"time": Claim(constant[None], contrasts)}
    for label, term in zip(book.labels, book.terms, strict=True):
        found |= {
            label: book.claim(term)._replace(right=mean),
            f"{label} × time": book.claim(term)._replace(right=contrasts),
        }
    return found


def every_version(book, claim):
    gap, e = claim.gap(book.b), claim.right.T @ book.sscp @ claim.right
    h, (q, d), nu = gap.T @ np.linalg.solve(claim.left @ book.v @ claim.left.T, gap), gap.shape, book.df
    f, pillai = (h.trace() / q) / (e.trace() / nu), four_tests(h, e, q, nu)[0]
    row = f_test(f, q * d, nu * d) | {"pillai": pillai["value"], "pillai_p": pillai["p"]}
    row["partial_eta2"] = h.trace() / (h + e).trace()
    if d > 1:
        gg, w = e.trace() ** 2 / (d * (e @ e).trace()), np.linalg.det(e) / (e.trace() / d) ** d
        hf = min(1, ((nu + 1) * d * gg - 2) / (d * (nu - d * gg)))
        row |= {"gg_epsilon": gg, "hf_epsilon": hf, "mauchly_w": w, "mauchly_p": w ** ((nu - 1) / 2)}  # exact for d = 2
        row |= {f"{key}_p": stats.f.sf(f, q * d * each, nu * d * each) for key, each in (("gg", gg), ("hf", hf))}
    return row


@covers("repeated_measures", "repeated_tests", cases=CLASSICAL)
def test_the_classical_line_is_greenhouse_and_geissers(case):
    rows = pd.DataFrame([{"term": term} | every_version(case.book, claim) for term, claim in claims(case.book).items()])
    assert_table(repeated(case).table("repeated_measures"), rows.drop(columns="partial_eta2"))
    epsilon = rows.gg_epsilon.fillna(1)
    line = rows[["term", "f", "partial_eta2"]].assign(df1=rows.df1 * epsilon, df2=rows.df2 * epsilon, wilks=np.nan)
    assert_table(repeated(case).table("repeated_tests"), line.assign(p=rows.gg_p.fillna(rows.p)))


@covers("repeated_tests", cases=OTHERS)
def test_other_errors_give_their_own_joint_test(case):
    expected = [{"term": term} | case.book.test(claim) for term, claim in claims(case.book).items()]
    assert_table(repeated(case).table("repeated_tests"), expected, share=share(case, joint=True))


def later_less_earlier(named):
    return {f"{b} − {a}": named[b] - named[a] for a, b in itertools.combinations(named, 2)}


def estimates(book, lines, points, tested):
    rows, count = [], len(lines) * len(points) if tested else 1
    for (group, row), (level, weights) in itertools.product(lines.items(), points.items()):
        claim, df = Claim(row[None], weights[:, None]), book.df_of(row)[weights != 0].min()
        estimate, error = claim.gap(book.b).item(), np.sqrt(book.covariance(claim).item())
        margin = error * stats.t.isf(book.alpha / 2 / count, df)
        test = {"t": estimate / error, "p": min(1, 2 * count * stats.t.sf(abs(estimate / error), df))}
        values = {"estimate": estimate, "std_error": error, "ci_low": estimate - margin, "ci_high": estimate + margin}
        rows.append({"group": group, "level": level, "df": df} | values | (test if tested else {}))
    return pd.DataFrame(rows)


def groups_and_times(book):
    return {level: book.averaged(g=level) for level in "pqr"}, dict(zip(TIMES, np.eye(3), strict=True))


@covers("repeated_means", "repeated_changes", "repeated_groups", "repeated_interactions", cases=CLASSICAL + OTHERS)
def test_follow_ups_are_adjusted_over_their_table(case):
    (groups, times), analysis = groups_and_times(case.book), repeated(case)
    for id, lines, points in (
        ("repeated_means", groups, times),
        ("repeated_changes", groups, later_less_earlier(times)),
        ("repeated_groups", later_less_earlier(groups), times),
        ("repeated_interactions", later_less_earlier(groups), later_less_earlier(times)),
    ):
        expected = estimates(case.book, lines, points, tested=id != "repeated_means")
        assert_table(analysis.table(id, show="time by g"), expected, share=10 * share(case))


@covers("profile_plot", cases=CLASSICAL)
def test_the_profile_plot_has_a_line_for_each_group(case):
    layers, means = [], estimates(case.book, *groups_and_times(case.book), tested=False)
    for shift, (_, line) in zip((-0.075, 0, 0.075), means.groupby("group"), strict=True):
        x = np.arange(3) + shift
        whiskers = {"places": x, "centres": line.estimate, "low": line.ci_low, "high": line.ci_high}
        layers += [Drawn("Line", x=x, y=line.estimate), Drawn("Intervals", **whiskers)]
    assert_figure(repeated(case).figure("profile_plot", show="time by g"), [layers])


@pytest.mark.parametrize("name", ["plain", "imputed"])
def test_the_draft_names_the_design_and_the_test(name):
    methods = repeated(EVERY_CASE[name]).draft()[0]
    assert "repeated within subjects over time (pre, post and later)" in methods
    assert ("Greenhouse-Geisser" in methods) == (name == "plain")
