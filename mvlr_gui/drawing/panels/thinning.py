"""Reducing a layer of any length to what its pixels can show, without losing an outlier. There is no Qt here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.results.figure import ALERT, Points
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.blocks import row_blocks
from mvlr_engine.support.progress import checkpoint
from mvlr_gui.drawing.colours import LIGHT
from mvlr_gui.drawing.panels.extents import STAGE
from mvlr_gui.drawing.spans import Region, Span

CELL = 2
"""The side in pixels of a cell of the density image."""
SPARSE = 6
"""A point stays a marker if no more than this many lie within a marker's width of it."""
PIXELS_PER_MARKER = 70
MARKER_LIMITS = (400, 4000)
INKS = len(LIGHT.series) - ALERT
SHADES = 256 // INKS
NO_POINT = -1

Size = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Density:
    region: Region
    pixels: NDArray[np.uint8]
    """For each cell, from the lowest y up: its ink × SHADES + its shade. Shade 0 is clear."""
    members: Indices
    """One of the points in each cell, so that hovering needs no search."""

    def members_within(self, region: Region) -> Indices:
        rows, columns = (
            slice(max(0, int(whole.share(part.low) * cells)), max(0, int(whole.share(part.high) * cells) + 1))
            for whole, part, cells in zip(self.region[::-1], region[::-1], self.members.shape, strict=True)
        )
        members = self.members[rows, columns].ravel()
        return members.compress(members != NO_POINT)


@dataclass(frozen=True, eq=False)
class Cloud:
    markers: Indices
    density: Density | None = None
    """The points that are too crowded to be markers."""


def inks(points: Points, indices: Indices) -> Indices:
    """Each point's colour, counted from ALERT so that none is negative."""
    colours = np.full(len(indices), points.colour) if points.groups is None else points.groups[indices].astype(np.intp)
    return np.where(colours < 0, colours, colours % len(LIGHT.series)) - ALERT


def inside(points: Points, region: Region, chosen: Mask | None = None) -> Iterator[Indices]:
    """Block by block, the points in `region`, of the dataset's `chosen` rows or of all."""
    for rows in row_blocks(len(points.x), 4):
        checkpoint(STAGE)
        x = points.x[rows]
        wanted = (x >= region.x.low) & (x <= region.x.high)
        if chosen is not None and points.positions is not None:
            wanted &= chosen[points.positions[rows]]
        if wanted.any():
            y = points.y[rows]
            yield np.flatnonzero(wanted & (y >= region.y.low) & (y <= region.y.high)) + rows.start


def cloud(points: Points, region: Region, size: Size, chosen: Mask | None = None) -> Cloud:
    """Every point on view as a marker, or, if they are many, a density image and the points that stand apart."""
    most = min(max(size[0] * size[1] // PIXELS_PER_MARKER, MARKER_LIMITS[0]), MARKER_LIMITS[1])
    blocks = inside(points, region, chosen)
    first = np.empty(0, np.intp)
    for block in blocks:
        first = np.concatenate((first, block))
        if len(first) > most:
            tally = _Tally(points, region, size, by_group=points.groups is not None and chosen is None)
            tally.add(first)
            for later in blocks:
                tally.add(later)
            return tally.cloud(most)
    return Cloud(first)


class _Tally:
    """Counts the points in each cell, in one pass."""

    def __init__(self, points: Points, region: Region, size: Size, by_group: bool) -> None:
        self.points, self.region, self.by_group = points, region, by_group
        self.shape = (max(size[1] // CELL, 1), max(size[0] // CELL, 1))
        cells = self.shape[0] * self.shape[1]
        self.counts = np.zeros(cells, np.int32)
        self.members = np.full(cells, NO_POINT, np.intp)
        self.lonely: list[Indices] = []
        self.random = np.random.default_rng(0)

    def cells(self, indices: Indices) -> Indices:
        rows, columns = self.shape
        row = _bins(self.points.y[indices], self.region.y, rows)
        return row * columns + _bins(self.points.x[indices], self.region.x, columns)

    def add(self, indices: Indices) -> None:
        cells = self.cells(indices)
        np.add.at(self.counts, cells, np.int32(1))
        counts = self.counts[cells]
        # Counts only grow, so a point that is not lonely now never will be.
        self.lonely.append(indices[counts <= SPARSE])
        if self.by_group:
            # A cell takes the colour of a member drawn at random, so that no group is painted over by a later one.
            first = self.members[cells] == NO_POINT
            self.members[cells[first]] = indices[first]
            drawn = self.random.random(len(cells), np.float32) * counts < 1
            cells, indices = cells[drawn], indices[drawn]
        self.members[cells] = indices

    def cloud(self, most: int) -> Cloud:
        lonely = np.concatenate(self.lonely)
        cells = self.cells(lonely)
        crowd = _spread(self.counts.reshape(self.shape), np.add, 2).ravel()[cells]
        limit = next((limit for limit in range(SPARSE, 1, -1) if np.count_nonzero(crowd <= limit) <= most), 1)
        np.subtract.at(self.counts, cells[crowd <= limit], np.int32(1))
        counts = self.counts.reshape(self.shape)
        depth = np.log1p(_spread(counts, np.add, 1), dtype=np.float32)
        shades = np.ceil(depth * ((SHADES - 1.001) / max(float(depth.max()), 3.0))).astype(np.uint8)
        ink = np.zeros(self.shape, np.uint8)
        ink[counts > 0] = inks(self.points, self.members[self.counts > 0])
        ink = np.where(counts > 0, ink, _spread(ink, np.maximum, 1))
        density = Density(self.region, ink * np.uint8(SHADES) + shades, self.members.reshape(self.shape))
        return Cloud(lonely[crowd <= limit], density)


def _bins(values: Floats, span: Span, count: int) -> Indices:
    bins: Indices = ((values - span.low) * (count * (1 - 1e-9) / span.length)).astype(np.intp)
    return bins


def _spread(cells: NDArray[Any], combine: np.ufunc, reach: int) -> NDArray[Any]:
    """Combine each cell with those around it."""
    for _ in range(2):
        before, cells = cells, cells.copy(order="K")
        for step in range(1, reach + 1):
            combine(cells[step:], before[:-step], out=cells[step:])
            combine(cells[:-step], before[step:], out=cells[:-step])
        cells = cells.T
    return cells


def envelope(x: Floats, y: Floats, span: Span, width: int) -> tuple[Floats, Floats]:
    """A line that covers the same pixels: its first, lowest, highest and last value in each column."""
    if len(x) <= 2 * width:
        return x, y
    parts = []
    for rows in row_blocks(len(x), 4):
        checkpoint(STAGE)
        parts.append(_extremes(x[rows], y[rows], span, width))
    return _extremes(np.concatenate([x for x, _ in parts]), np.concatenate([y for _, y in parts]), span, width)


def edge(x: Floats, y: Floats, span: Span, width: int, outermost: np.ufunc) -> tuple[Floats, Floats]:
    """One side of a band, which needs only the outermost value in each column."""
    thin_x, thin_y = envelope(x, y, span, width)
    if thin_y is not y:
        columns = thin_y.reshape(-1, 4)[1:-1]  # the first and last may stand for all that is out of view
        columns[:] = outermost.reduce(columns, axis=1, keepdims=True)
    return thin_x, thin_y


def _extremes(x: Floats, y: Floats, span: Span, width: int) -> tuple[Floats, Floats]:
    columns = np.fmax(np.fmin(np.floor(span.share(x) * width), width), -1)
    starts = np.flatnonzero(np.diff(columns, prepend=-2))
    if len(starts) > 4 * (width + 2):  # a scribble from side to side, which fills its envelope
        order = np.argsort(x)
        return _extremes(x[order], y[order], span, width)
    ends = np.append(starts[1:], len(x)) - 1
    heights = y[starts], np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts), y[ends]
    return np.column_stack((x[starts], x[starts], x[starts], x[ends])).ravel(), np.column_stack(heights).ravel()
