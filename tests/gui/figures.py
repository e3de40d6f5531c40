"""Synthetic figures of each kind, for the tests of plots."""

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.results.figure import (
    Axis,
    Figure,
    Guide,
    Heatmap,
    Panel,
    Panels,
    PathDiagram,
    Points,
)

AWKWARD = ("<b>x</b>", "a&b", "50%_\\x")
MANY = 300_001


def dataset(rows):
    return Dataset((), np.arange(rows) + 2)


def strips(rows=30, outlier=-1):
    x, y = np.arange(rows) + 2.0, np.random.default_rng(1).normal(size=rows)
    y[outlier] = 12
    points = Points(x, y, np.arange(rows), joined=True, remarks={7: "odd <one>"})
    panels = (Panel((Guide(0), Guide(2, "+2σ"), points), Axis("Order"), Axis("Residual"), name) for name in AWKWARD)
    return Figure(Panels(tuple(panels), share_x=True), id="strips", title="Residuals in order")


def single(*layers, **axes):
    return Figure(Panels((Panel(layers, **axes),)), id="single")


def heatmap(size):
    names = (*AWKWARD, *(f"y{index}" for index in range(size)))[:size]
    shade = np.linspace(-1, 1, size * size).reshape(size, size)
    return Figure(Heatmap(names, names, shade * 40, shade, "Correlation", marked=shade > 0.6), id="heatmap")


def diagram(predictors, responses):
    random = np.random.default_rng(2)
    strength, correlations = random.uniform(-1, 1, (predictors, responses)), random.uniform(-1, 1, (responses,) * 2)
    names = [(*AWKWARD, *"defghijkl")[:count] for count in (predictors, responses)]
    return Figure(PathDiagram(*names, strength * 9, strength, np.ones(responses), correlations), id="diagram")
