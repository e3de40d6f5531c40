"""The sign-flip test against every flip there is, and the bootstrap against a plain loop."""

import itertools

import numpy as np
import pandas as pd
import pytest

from tests.engine.expected.cases import ASKED, FEW_GROUPS, SANDWICHES, TERMS, Case, uneven
from tests.engine.expected.compare import assert_close
from tests.engine.expected.sandwich import Sandwich
from tests.engine.expected.sign_flip import flip_form, shifted_chi2_p, sign_flip_p
from tests.samples import RESPONSES

FLIPPED = {
    "rows": Case(uneven(53, 1)[41:], ["a", "b", "w"], kind=Sandwich, standard_errors="HC3"),
    "groups": Case(uneven(110, 10), ["a", "w", "g", "h"], excluded=[11], kind=Sandwich, cluster_by="school"),
}


@pytest.mark.parametrize("name", FLIPPED)
def test_the_sign_flip_p_has_the_moments_of_all_flips_and_is_near_their_tail(name):
    book, found = FLIPPED[name].book, FLIPPED[name].table("joint_tests")["p"]
    flips = np.array(list(itertools.product([1, -1], repeat=len(book.member))))
    for term, p in zip([None, *book.terms], found, strict=True):
        statistic, a = flip_form(*book.flipped(book.claim(term)))
        every = np.vecdot(flips @ a, flips)
        moments = every.mean(), every.var(), np.mean((every - every.mean()) ** 3)
        assert p == pytest.approx(shifted_chi2_p(statistic, *moments), rel=0.01)
        assert p == pytest.approx(np.mean(every >= statistic), rel=0.15, abs=0.015)


def test_an_effect_too_large_for_a_few_groups_flips_to_show_has_the_cautious_bound():
    book = FEW_GROUPS.book
    assert book.bound(book.claim("a")) < sign_flip_p(*book.flipped(book.claim("a"))) / 10
    assert FEW_GROUPS.table("joint_tests")["p"][1] == pytest.approx(book.bound(book.claim("a")), rel=0.01)


def resampled(book, times=3000):
    """B for each resample of the units, spread out to make up for the degrees of freedom that the fit uses."""
    random, (x, y), units = np.random.default_rng(1), (book.root_w * book.x, book.root_w * book.y), len(book.member)
    rows_of = [np.flatnonzero(each) for each in book.member]
    resamples = (np.concatenate([rows_of[unit] for unit in random.integers(units, size=units)]) for _ in range(times))
    b = np.array([np.linalg.lstsq(x[rows], y[rows])[0] for rows in resamples])
    return b * np.sqrt(units / (units - 1) * (book.n - 1) / book.df)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"cluster_by": "school"}], ids=str)
def test_bootstrap_errors_are_the_spread_of_refits_to_resampled_units(options):
    """Two runs of these lengths differ by about 2%."""
    case = Case(
        uneven(120, 10, 24), TERMS, excluded=[11], kind=Sandwich, standard_errors="bootstrap", **options, **ASKED
    )
    book, b, (point, *_) = case.book, resampled(case.book), case.points
    one_number = case.table("hypothesis_tests").to_frame().iloc[-1]
    gap = 2 * b[..., 2, :] @ [1, 0, -2]
    errors = [
        (case.table("coefficients")["std_error"], b.std(axis=0).T.ravel()),
        (case.table("marginal_means")["std_error"][:9:3], (book.averaged(g="p") @ b).std(axis=0)),
        (case.table("predictions")["std_error"][:3], (book.design(pd.DataFrame([point]))[0] @ b).std(axis=0)),
        (abs(2 * book.b[2] @ [1, 0, -2] - 0.6) / np.sqrt(one_number.f), gap.std()),
    ]
    for found, expected in errors:
        assert_close(found / expected, 1, slack=0.07)
    assert_close(np.mean(errors[0][0] / errors[0][1]), 1, slack=0.015)


@pytest.mark.parametrize("name", ["HC3, weighted", "groups"])
def test_the_bootstrap_has_the_degrees_of_freedom_of_cr2_and_flips_signs_too(name):
    case = SANDWICHES[name]
    bootstrap = case.changed(standard_errors="bootstrap")
    cr2 = case.changed(
        case.frame.assign(row=case.frame.index),
        cluster_by=case.options.get("cluster_by", "row"),
        standard_errors="classical",
    )
    assert_close(
        bootstrap.table("coefficients")["df"], [cr2.book.df_of(row)[0] for row in np.eye(cr2.book.k)] * len(RESPONSES)
    )
    assert_close(bootstrap.table("joint_tests")["p"][0], case.table("joint_tests")["p"][0])
