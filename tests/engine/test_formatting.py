import numpy as np
import pytest

from mvlr_engine.formatting import Style, format_number


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (-0.412345, Style.NUMBER, "−0.4123"),
        (9.99996, Style.NUMBER, "10.00"),
        (1234567.8, Style.NUMBER, "1,234,568"),
        (-3.2e-9, Style.NUMBER, "−3.200e−9"),
        (np.nan, Style.NUMBER, ""),
        (-0.001, Style.STATISTIC, "0.00"),
        (-0.25, Style.FRACTION, "−.250"),
        (0.00099, Style.P, "< .001"),
        (0.0451, Style.P, ".045"),
        (1.0, Style.P, "1.000"),
        (130.34, Style.COUNT, "130.3"),
        (0.99999, Style.PERCENT, "> 99.9%"),
        (19_723.5, Style.DATE, "2024-01-01 12:00:00"),
    ],
)
def test_numbers_as_people_read_them(value, style, text):
    assert format_number(value, style) == text


def test_any_number_keeps_four_digits():
    random = np.random.default_rng(0)
    for value in random.normal(size=2000) * 10.0 ** random.integers(-300, 300, 2000) ** random.integers(0, 2, 2000):
        assert float(format_number(value).replace("−", "-").replace(",", "")) == pytest.approx(value, rel=5.1e-4, abs=0)
