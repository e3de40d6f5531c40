"""A figure as plain data. The window draws it; nothing here knows how."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.formatting import Style
from mvlr_engine.preparation.remedy import Remedy
from mvlr_engine.support.arrays import Floats, Indices, Mask

Colour = int
"""An index into the theme's series colours, or one of the two below."""
MUTED = -1
ALERT = -2


@dataclass(frozen=True, eq=False)
class Points:
    """Markers, as many as the data has rows. A point with a NaN coordinate is not drawn."""

    x: Floats
    y: Floats
    positions: Indices | None = None
    """The dataset's row behind each point, for hover and linked selection."""
    colour: Colour = 0
    groups: NDArray[np.integer[Any]] | None = None
    """A colour for each point, in place of `colour`."""
    sizes: Floats | None = None
    """Relative areas, from 0 to 1."""
    joined: bool = False
    """Join neighbours with a thin line, while they are few enough to follow."""
    hollow: bool = False
    true_y: Floats | None = None
    """For the hover, where points beyond the scale are drawn at its edge."""
    remarks: Mapping[int, str] = field(default_factory=dict)
    """More text for the hover, by index of the point."""


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats
    colour: Colour = 0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: Colour = 0


@dataclass(frozen=True, eq=False)
class Bars:
    x: Floats
    heights: Floats
    width: float
    colour: Colour = 0


@dataclass(frozen=True, eq=False)
class Intervals:
    """A marker with whiskers at each place: along y when horizontal, else along x."""

    places: Floats
    centres: Floats
    low: Floats
    high: Floats
    horizontal: bool = False
    colour: Colour = 0


@dataclass(frozen=True)
class Guide:
    """A line across the whole panel, which is kept in view."""

    value: float
    label: str = ""
    vertical: bool = False
    colour: Colour = MUTED
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Contours:
    """Labelled curves along which a surface has each level. It is given as x × y, on an evenly spaced grid."""

    x: Floats
    y: Floats
    values: Floats
    levels: Floats
    labels: tuple[str, ...]
    colour: Colour = 0
    shaded: bool = False
    """The shade deepens above each level."""


@dataclass(frozen=True, eq=False)
class Area:
    """Where such a surface is above 0."""

    x: Floats
    y: Floats
    values: Floats
    colour: Colour = 0
    hatched: bool = False


Layer = Points | Line | Band | Bars | Intervals | Guide | Contours | Area


@dataclass(frozen=True)
class Axis:
    label: str = ""
    dates: bool = False
    """The values are days since 1970."""
    categories: tuple[str, ...] = ()
    """Names for the values 0, 1, 2 …; on a y axis the first is at the top."""
    span: tuple[float, float] | None = None
    """The range to show, where it is not that of the layers."""


@dataclass(frozen=True, eq=False)
class Panel:
    layers: tuple[Layer, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""


@dataclass(frozen=True, eq=False)
class Panels:
    """A grid of plots, filled row by row. There are never more than a few dozen."""

    panels: tuple[Panel, ...]
    columns: int = 1
    share_x: bool = False
    """The panels of a column zoom together, and only the last shows the axis."""
    share_y: bool = False
    """The same for the panels of a row, and the first."""
    legend: tuple[tuple[str, Colour], ...] = ()
    sets_point: bool = False
    """The axes are named for predictors, and a click moves their settings."""


@dataclass(frozen=True, eq=False)
class Heatmap:
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats
    shade: Floats
    """The unit-free value, from −1 to 1, that colours each cell."""
    shade_label: str
    style: Style = Style.NUMBER
    marked: Mask | None = None
    """Cells that carry an asterisk, which a footnote explains."""


@dataclass(frozen=True, eq=False)
class PathDiagram:
    """Predictors, their arrows to responses, an error on each response, and arcs between the errors."""

    predictors: tuple[str, ...]
    responses: tuple[str, ...]
    coefficients: Floats
    """Predictors × responses; NaN for no arrow."""
    strength: Floats
    """The evidence for each arrow, from −1 to 1."""
    error_sd: Floats
    correlations: Floats


@dataclass(frozen=True, eq=False)
class Figure:
    """The catalogue fills in the id, and the title unless the figure has its own."""

    body: Panels | Heatmap | PathDiagram
    footnotes: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    lead: str = ""
    greyscale: bool = False
    """On paper, its series differ in shape and dash, not in hue."""
    id: str = ""
    title: str = ""
