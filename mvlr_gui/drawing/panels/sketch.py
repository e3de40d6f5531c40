"""A panel reduced to what is on view. Making one takes a pass over its rows; painting it does not."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.results.figure import Band, Layer, Line, Panel, Points
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_gui.drawing.panels.maps import Traces, traced
from mvlr_gui.drawing.panels.thinning import Cloud, Size, cloud, edge, envelope, inside
from mvlr_gui.drawing.spans import Region


@dataclass(frozen=True, eq=False)
class Sketch:
    region: Region
    size: Size
    clouds: dict[Layer, Cloud]
    curves: dict[Layer, list[tuple[Floats, Floats]]]
    """A line, or the two edges of a band."""
    selected: dict[Layer, Cloud]
    traces: Traces


def sketch(panel: Panel, region: Region, size: Size, chosen: Mask | None, earlier: Sketch | None) -> Sketch:
    scatters = [layer for layer in panel.layers if isinstance(layer, Points)]
    selected: dict[Layer, Cloud] = {
        points: cloud(points, region, size, chosen)
        for points in scatters
        if chosen is not None and points.positions is not None
    }
    traces = earlier.traces if earlier else traced(panel)
    if earlier and (earlier.region, earlier.size) == (region, size):
        return Sketch(region, size, earlier.clouds, earlier.curves, selected, traces)
    curves: dict[Layer, list[tuple[Floats, Floats]]] = {}
    for layer in panel.layers:
        if isinstance(layer, Line):
            curves[layer] = [envelope(layer.x, layer.y, region.x, size[0])]
        elif isinstance(layer, Band):
            sides = (layer.low, np.fmin), (layer.high, np.fmax)
            curves[layer] = [edge(layer.x, y, region.x, size[0], outermost) for y, outermost in sides]
    return Sketch(region, size, {points: cloud(points, region, size) for points in scatters}, curves, selected, traces)


def row_mask(positions: Indices, rows: int) -> Mask:
    """A selection may outlive its dataset for a moment, so a position beyond the end is passed over."""
    mask = np.zeros(rows, bool)
    mask[positions[positions < rows]] = True
    return mask


def rows_within(regions: list[tuple[Panel, Region]], also: Indices, rows: int) -> Indices:
    """The dataset's rows behind the points in each region, together with `also`, in order and each once."""
    mask = row_mask(also, rows)
    for panel, region in regions:
        for layer in panel.layers:
            if isinstance(layer, Points) and layer.positions is not None:
                for indices in inside(layer, region):
                    mask[layer.positions[indices]] = True
    return np.flatnonzero(mask)
