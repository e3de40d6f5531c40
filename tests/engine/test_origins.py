"""No conclusion depends on where a number's zero lies, and the equation in natural units is still the fit."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.engine.expected.cases import with_blanks
from tests.samples import analyse, read_equation, rows_of, synthetic

Y = ["y1", "y2"]
SHAPES = {
    "cube": ["a", "b", "g", ["a", "a"], ["a", "a", "a"]],
    "full quadratic": ["a", "b", "h", ["a", "b"], ["a", "a"], ["b", "b"]],
    "factors": ["a", "b", "g", "h", ["a", "g"], ["a", "h"], ["b", "h"], ["a", "b"], ["a", "b", "h"]],
    "a repeated column": ["a", "b", "twice", "h", ["a", "b"], ["twice", "b"]],
    "a square of two values": ["a", "two", ["two", "two"], ["a", "two"]],
    "one value in a group": ["level", "g", "b", ["level", "g"]],
    "no intercept": ["g", "a", ["a", "g"], ["a", "a"]],
}
ERRORS = {
    "classical": {},
    "weights": {"weights": "w"},
    "HC3": {"standard_errors": "HC3", "weights": "w"},
    "bootstrap": {"standard_errors": "bootstrap"},
    "HAC": {"standard_errors": "HAC"},
    "groups": {"cluster_by": "lot"},
    "time order": {"autoregressive": 1},
    "imputed": {"missing": "impute"},
}
UNMOVED = (
    *("effects_at_means", "fit", "joint_tests", "multivariate_tests", "univariate_tests", "collinearity", "canonical"),
    *("marginal_means", "pairwise", "simple_slopes", "lack_of_fit", "equal_slopes", "assumption_tests", "observations"),
)
NUMBERS = ["a", "b", "twice", "two", "level"]


def whole_numbers(seed):
    """To which a shift adds exactly."""
    frame = synthetic(70, seed).eval("y1 = y1 + 0.3 * a * a")
    frame = frame.assign(a=(10 * frame.a).round(), b=frame.b.round(), lot=[f"lot {i % 14}" for i in frame.index])
    return frame.assign(twice=2 * frame.a, two=np.where(frame.h == "u", 3.0, 8), level=frame.a.mask(frame.g == "q", 25))


def fitted(frame, shape, **options):
    return analyse(frame, SHAPES[shape], Y, intercept=shape != "no intercept", **options)


@pytest.mark.parametrize(("shape", "errors"), list(itertools.product(SHAPES, ERRORS)))
def test_a_shift_changes_no_effect_test_or_verdict(shape, errors):
    seed = list(SHAPES).index(shape) * len(ERRORS) + list(ERRORS).index(errors)
    random, frame = np.random.default_rng(seed), whole_numbers(seed)
    frame = with_blanks(frame, ["y2", "b"], 0.06) if errors == "imputed" else frame
    shifts = random.choice([-1, 1], len(NUMBERS)) * 10.0 ** random.permutation([2, 4, 6, 8, 9])
    options = ERRORS[errors] | {"sum_of_squares": ["I", "II", "III"][seed % 3]}
    shifted = frame.assign(**{name: frame[name] + shift for name, shift in zip(NUMBERS, shifts, strict=True)})
    before, after = (fitted(each, shape, **options) for each in (frame, shifted))

    assert after.table_ids() == before.table_ids()
    assert [each.verdict for each in after.checks()] == [each.verdict for each in before.checks()]
    for id in set(UNMOVED) & set(before.table_ids()):
        ours, theirs = (each.table(id).to_frame().select_dtypes("number") for each in (after, before))
        for key in set(theirs) - {"value" if id == "simple_slopes" else ""}:
            size = np.abs(np.nan_to_num(theirs[key])).max(initial=0)
            assert_allclose(ours[key], theirs[key], rtol=1e-3, atol=1e-5 * size, err_msg=f"{id}: {key}")


def by_hand(frame, coefficients):
    """An equation's value in each row, from the names of its terms."""

    def column(part):
        name, _, level = part.rstrip("²³]").partition("[")
        return frame[name] == level if level else frame[name] ** {"²": 2, "³": 3}.get(part[-1], 1)

    frame = frame.assign(**{"(Intercept)": 1.0})
    terms = ((value, [column(part) for part in name.split(" × ")]) for name, value in coefficients.items())
    return sum(value * np.prod(parts, axis=0) for value, parts in terms if not np.isnan(value))


@pytest.mark.parametrize("shift", [0, 40, 2000])
@pytest.mark.parametrize("shape", SHAPES)
def test_natural_coefficients_and_printed_equations_give_the_fitted_values(shape, shift):
    frame = whole_numbers(shift)
    frame[NUMBERS] += shift
    analysis = fitted(frame, shape, weights="w")
    predicted = analysis.predict(analysis.data)
    for equation, sigma in zip(analysis.table("equations")["equation"], analysis.table("fit")["sigma"], strict=True):
        response, printed = read_equation(equation)
        exact = rows_of(analysis, "coefficients", response=response).set_index("coefficient").estimate
        assert list(printed) == list(exact.dropna().index)
        assert_allclose(by_hand(frame, exact), predicted[f"Predicted {response}"], rtol=0, atol=1e-6 * sigma)
        assert_allclose(by_hand(frame, printed), predicted[f"Predicted {response}"], rtol=0, atol=5e-3 * sigma)


@pytest.mark.parametrize("shape", ["a repeated column", "a square of two values", "one value in a group"])
def test_natural_coefficients_of_an_aliased_design_are_those_of_the_uncentred_fit(shape):
    ours, theirs = (fitted(whole_numbers(1), shape, test_at=at).table("coefficients") for at in ("means", "zero"))
    assert np.isnan(ours["estimate"]).any()
    for key in ("estimate", "std_error", "p"):
        assert_allclose(ours[key], theirs[key], rtol=1e-7)


def test_a_number_whose_lower_term_is_absent_is_left_as_it_is():
    frame = whole_numbers(0)
    analysis, x = analyse(frame, ["a", ["a", "b"]], Y), pd.DataFrame({"1": 1, "a": frame.a, "ab": frame.a * frame.b})
    assert_allclose(analysis.table("coefficients")["estimate"], np.linalg.lstsq(x, frame[Y])[0].T.ravel())
    assert list(analysis.fit.design.centres) == ["b"]
