"""The ticks of an axis, and the thinning of long layers."""

import numpy as np
import pytest
from PySide6.QtGui import QFont, QImage, QPainter

from mvlr_engine.results.figure import Axis, Points
from mvlr_gui.drawing.canvas import Canvas
from mvlr_gui.drawing.colours import LIGHT
from mvlr_gui.drawing.panels.thinning import SHADES, cloud, edge, envelope
from mvlr_gui.drawing.spans import Region, Span
from mvlr_gui.drawing.ticks import axis_item, ticks


@pytest.fixture
def texts(qapp):
    def of(axis, low, high, whole=False, length=130):
        font, image = QFont(), QImage(1, 1, QImage.Format.Format_RGB32)
        font.setPixelSize(12)
        with QPainter(image) as painter:
            item = axis_item(Canvas(painter, LIGHT, font, on_screen=True), vertical=False, dates=axis.dates)
        return [tick.text for tick in ticks(item, axis, Span(low, high), length + 150 * axis.dates, 30, whole)]

    return of


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-0.35, 0.35, ["−0.2", "0", "0.2"]),
        (-1.5e-8, 1.5e-8, ["−1e−8", "0", "1e−8"]),
        (1.65e9, 1.95e9, ["1.7e9", "1.8e9", "1.9e9"]),
        (1.7e9 - 0.5, 1.7e9 + 1.9, ["1,700,000,000", "1,700,000,001"]),
        (1995, 2025, ["2000", "2010", "2020"]),
    ],
)
def test_numbers_have_the_digits_that_they_need(texts, low, high, expected):
    assert texts(Axis(), low, high) == expected


@pytest.mark.parametrize(("low", "high"), [(62, 86), (505, 735), (-0.031, 0.012), (1.1e9, 1.9e9)])
def test_a_short_axis_still_has_a_scale(texts, low, high):
    assert len(set(texts(Axis(), low, high, length=52))) == 2


def test_row_numbers_have_no_fractions(texts):
    assert texts(Axis(), 1.9, 3.1, whole=True) == ["2", "3"]


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-4000, 4000, ["1960", "1965", "1970", "1975", "1980"]),
        (-70, 70, ["Nov 1969", "Jan 1970", "Mar 1970"]),
        (-1.5, 1.5, ["31 Dec 1969", "1 Jan 1970", "2 Jan 1970"]),
        (0.4, 1.6, ["01 Jan 12:00", "02 Jan 00:00", "02 Jan 12:00"]),
    ],
)
def test_dates_fall_on_the_calendar(texts, low, high, expected):
    assert texts(Axis(dates=True), low, high) == expected


@pytest.mark.parametrize("shuffled", [False, True])
def test_an_envelope_keeps_the_extremes_to_the_last_row(shuffled):
    random = np.random.default_rng(0)
    x, y = np.arange(200_003.0), random.normal(size=200_003)
    y[[777, 5000, -1]] = -9, np.nan, 12
    thin_x, thin_y = envelope(random.permutation(x) if shuffled else x, y, Span(0, len(x)), 500)
    assert (np.nanmin(thin_y), np.nanmax(thin_y)) == (-9, 12)
    assert len(thin_x) < 4 * 4 * 502


def test_the_edge_of_a_long_band_follows_its_outermost_values():
    x = np.arange(100_000.0)
    _, upper = edge(x, x % 2, Span(0, len(x)), 500, np.fmax)
    assert set(upper[4:-4]) == {1}


def test_every_point_is_a_marker_or_in_the_density():
    x, y = np.random.default_rng(0).standard_t(3, (2, 200_000))
    region = Region(Span(x.min(), x.max()), Span(y.min(), y.max()))
    thinned = cloud(Points(x, y), region, (600, 400))
    rest = np.setdiff1d(np.arange(len(x)), thinned.markers)
    rows, columns = (region.y.share(y[rest]) * 200).astype(int), (region.x.share(x[rest]) * 300).astype(int)
    assert (thinned.density.pixels[rows, columns] % SHADES).all()
    assert {x.argmin(), x.argmax(), y.argmin(), y.argmax()} <= set(thinned.markers)
    assert len(thinned.markers) < 4000
