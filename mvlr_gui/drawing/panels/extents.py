"""The range of values that each panel shows when it is not zoomed."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mvlr_engine.results.figure import Area, Axis, Band, Bars, Contours, Guide, Intervals, Layer, Line, Panels, Points
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import row_blocks
from mvlr_engine.support.progress import checkpoint
from mvlr_gui.drawing.spans import Span

STAGE = "Drawing"
X, Y = 0, 1
PADDING = (0.025, 0.08)
SAMPLE = 500


class Extent(NamedTuple):
    span: Span
    whole: bool
    """Whether the axis counts something, such as rows or lags."""


def coordinates(layer: Layer) -> tuple[list[Floats], list[Floats]]:
    """The values along x, and along y, that must be on view."""
    match layer:
        case Points() | Line() | Contours() | Area():
            return [layer.x], [layer.y]
        case Band():
            return [layer.x], [layer.low, layer.high]
        case Bars():
            return [layer.x - layer.width / 2, layer.x + layer.width / 2], [layer.heights, np.zeros(1)]
        case Intervals():
            values = [layer.centres, layer.low, layer.high]
            return (values, [layer.places]) if layer.horizontal else ([layer.places], values)
        case Guide():
            return ([np.array([layer.value], float)], []) if layer.vertical else ([], [np.array([layer.value], float)])


def point_count(body: Panels) -> int:
    """A measure of the work to draw it, in which a cell of a map counts as several points."""
    layers = [layer for panel in body.panels for layer in panel.layers]
    cells = sum(layer.values.size for layer in layers if isinstance(layer, Contours | Area))
    return sum(len(layer.x) for layer in layers if isinstance(layer, Points | Line | Band)) + 5 * cells


def has_rows(body: Panels) -> bool:
    """Whether any point stands for a row of the dataset, and so can be selected."""
    layers = (layer for panel in body.panels for layer in panel.layers)
    return any(isinstance(layer, Points) and layer.positions is not None for layer in layers)


def linked(body: Panels, index: int, direction: int) -> range:
    """The panels that share this one's axis, itself among them."""
    count, column = len(body.panels), index % body.columns
    if direction == X and body.share_x:
        return range(column, count, body.columns)
    if direction == Y and body.share_y:
        return range(index - column, min(index - column + body.columns, count))
    return range(index, index + 1)


def extents(body: Panels, direction: int) -> list[Extent]:
    groups = [linked(body, index, direction) for index in range(len(body.panels))]
    found = {}
    for group in set(groups):
        panels = [body.panels[index] for index in group]
        axis = panels[0].x if direction == X else panels[0].y
        layers = [layer for panel in panels for layer in panel.layers]
        found[group] = Extent(_span(axis, layers, direction), _is_whole(layers, direction))
    return [found[group] for group in groups]


def _span(axis: Axis, layers: list[Layer], direction: int) -> Span:
    if axis.categories and not axis.span:
        return Span(-0.5, len(axis.categories) - 0.5)
    arrays = {id(values): values for layer in layers for values in coordinates(layer)[direction]}
    low, high = _limits([np.array(axis.span, float)] if axis.span else arrays.values())
    if low > high:
        return Span(0.0, 1.0)
    if high - low <= 1e-13 * abs(high):
        margin = 1.0 if axis.dates else abs(high) / 10 or 1.0
        return Span(low - margin, high + margin)
    margin = 0.0 if axis.span else PADDING[direction] * (high - low)
    stands_on_zero = direction == Y and low == 0 and any(isinstance(layer, Bars) for layer in layers)
    return Span(low if stands_on_zero else low - margin, high + margin)


def _limits(arrays: Iterable[Floats]) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for values in arrays:
        for rows in row_blocks(len(values), 1):
            checkpoint(STAGE)
            block = np.asarray(values[rows], float)
            least, most = block.min(), block.max()
            if not -np.inf < least <= most < np.inf:
                block = block[np.isfinite(block)]
                least, most = block.min(initial=np.inf), block.max(initial=-np.inf)
            low, high = min(low, float(least)), max(high, float(most))
    return low, high


def _is_whole(layers: list[Layer], direction: int) -> bool:
    arrays = [(layer.x, layer.y)[direction] for layer in layers if isinstance(layer, Points)]
    arrays += [(layer.x, layer.heights)[direction] for layer in layers if isinstance(layer, Bars)]
    arrays = arrays or [(layer.x, layer.y)[direction] for layer in layers if isinstance(layer, Line)]
    samples = [values[:: len(values) // SAMPLE + 1] for values in arrays]
    samples = [sample[np.isfinite(sample)] for sample in samples]
    return all((sample == np.rint(sample)).all() for sample in samples) and any(
        len(sample) > 2 and np.ptp(sample) > 0 for sample in samples
    )
