"""The linearity check, where unequal spread or groups could pass for a curve."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from tests.engine.expected.cases import Case
from tests.engine.expected.textbook import residuals_of

CAUTION = 0.04 / 2  # shared between RESET and the square of the one predictor


def p_values(book):
    """Of RESET and of the square: classical, and with F divided by the curve's robust variance over its classical."""
    x, r = book.root_w * book.x, book.r[:, 0]
    units = book.rows[book.options["cluster_by"]] if "cluster_by" in book.options else book.rows.index
    count = units.nunique()

    def both(powers):
        curves = residuals_of(book.root_w * book.rows[["a"]].to_numpy() ** powers, x)
        rest, q = residuals_of(r, curves), len(powers)
        bend, df = r - rest, book.df - q
        f, robust = bend @ bend / q / (rest @ rest / df), np.sum((bend * rest) ** 2)
        if count < book.n:
            by_group = pd.Series(bend * rest).groupby(units.to_numpy()).sum()
            robust = max(robust, np.sum(by_group**2) * count / (count - book.k))
        inflation = robust / (bend @ bend * np.mean(rest**2))
        return stats.f.sf(f, q, df), stats.f.sf(f / max(inflation, 1), q, min(df, count - 1))

    return np.min([both([2, 3]), both([2])], axis=0)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"cluster_by": "school"}], ids=str)
def test_a_curve_is_reported_just_when_it_stands_out_from_the_spread_where_it_bends(options):
    random, school = np.random.default_rng(3), np.arange(200) % 25
    a = random.normal(size=25)[school] + 0.3 * random.normal(size=200)
    noise = (random.normal(size=200) + 1.5 * random.normal(size=25)[school]) * (0.3 + np.abs(a))
    frame = pd.DataFrame({"a": a, "school": school, "w": random.uniform(0.5, 2, 200)})

    def bent(size):
        return Case(frame.assign(y1=a + noise + size * a**2), ["a"], ["y1"], **options)

    def verdict(case):
        return case.table("checks").to_frame().set_index("check").verdict["linearity"]

    flat = -np.polyfit(a, noise, 2)[0]
    edge = optimize.brentq(lambda size: p_values(bent(size).book)[1] - CAUTION, flat, flat + 3)
    under, over = bent(edge - 1e-4), bent(edge + 1e-4)
    assert p_values(under.book)[0] < CAUTION / 10
    assert (verdict(under), verdict(over)) == ("ok", "caution")
