"""Ranges of values, and their place on the page."""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mvlr_engine.support.arrays import Floats

Coordinates = TypeVar("Coordinates", float, Floats)


class Span(NamedTuple):
    low: float
    high: float

    @property
    def length(self) -> float:
        return self.high - self.low

    def at(self, share: float) -> float:
        return self.low + share * self.length

    def share(self, values: Coordinates) -> Coordinates:
        return (values - self.low) / self.length

    def part(self, shares: "Span") -> "Span":
        part = Span(self.at(shares.low), self.at(shares.high))
        return part if part.length > 0 else Span(part.low, float(np.nextafter(part.low, np.inf)))


class Region(NamedTuple):
    x: Span
    y: Span

    def part(self, shares: "Region") -> "Region":
        return Region(self.x.part(shares.x), self.y.part(shares.y))


WHOLE = Span(0.0, 1.0)
UNZOOMED = Region(WHOLE, WHOLE)


@dataclass(frozen=True)
class Frame:
    """Shows a region of values in an area of the page."""

    area: QRectF
    region: Region
    downward: bool = False
    """Whether y grows towards the bottom, as a list of names does."""

    def x(self, values: Coordinates) -> Coordinates:
        return self.area.left() + self.region.x.share(values) * self.area.width()

    def y(self, values: Coordinates) -> Coordinates:
        offset = self.region.y.share(values) * self.area.height()
        return self.area.top() + offset if self.downward else self.area.bottom() - offset

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x(x), self.y(y))

    def shares(self, point: QPointF) -> tuple[float, float]:
        """How far along each axis a point of the page lies."""
        down = (point.y() - self.area.top()) / self.area.height()
        return (point.x() - self.area.left()) / self.area.width(), down if self.downward else 1 - down

    def within(self, rect: QRectF) -> Region:
        """The values that a part of the page covers."""
        across, up = zip(self.shares(rect.topLeft()), self.shares(rect.bottomRight()), strict=True)
        return self.region.part(Region(Span(*sorted(across)), Span(*sorted(up))))
