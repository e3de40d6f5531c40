"""What theory says cannot matter, does not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.samples import RESPONSES, analyse, synthetic

TERMS = [["g"], ["h"], ["a"], ["b"], ["g", "h"], ["a", "g"]]
SEEDS = range(6)


def all_tests(frame, terms=TERMS, responses=RESPONSES, **options):
    analysis = analyse(frame, terms, responses, **options)
    found = []
    for id, key in (("multivariate_tests", "test"), ("univariate_tests", "response"), ("robust_tests", "df1")):
        if id in analysis.table_ids():
            table = analysis.table(id).to_frame()
            table["term"] = [" ".join(sorted(term.split(" × "))) for term in table.term]
            found.append(table.sort_values(["term", key])[["f", "df1", "df2", "p"]].to_numpy())
    return np.vstack(found)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["II", "III"])
def test_order_of_rows_columns_and_terms_and_the_reference(seed, kind):
    random, frame = np.random.default_rng(seed), synthetic(seed=seed)
    options = {"sum_of_squares": kind, "weights": "w", "standard_errors": "HC3"}
    shuffled = frame.sample(frac=1, random_state=seed)[random.permutation(frame.columns)]
    terms = [random.permutation(TERMS[i]).tolist() for i in random.permutation(len(TERMS))]
    references = {"g": str(random.choice(["q", "r"])), "h": "v"}
    found = all_tests(shuffled, terms, RESPONSES[::-1], reference_levels=references, **options)
    assert_allclose(found, all_tests(frame, **options), rtol=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["I", "II", "III"])
def test_units(seed, kind):
    random, frame = np.random.default_rng(seed), synthetic(seed=seed)
    scaled = frame.assign(**{name: frame[name] * random.choice([1e-8, -3, 1e8]) for name in ("a", "b", *RESPONSES)})
    assert_allclose(all_tests(scaled, sum_of_squares=kind), all_tests(frame, sum_of_squares=kind), rtol=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_offsets(seed):
    frame = synthetic(seed=seed)
    for name in ("a", "b", *RESPONSES):
        frame[name] = (frame[name] * 1000).round()  # whole numbers, to which an offset adds exactly
    shifted = frame.assign(a=frame.a + 1e7, b=frame.b + 1.7e12, y1=frame.y1 - 1e12, y2=frame.y2 + 1e9)
    assert_allclose(all_tests(shifted), all_tests(frame), rtol=1e-8)
