"""What the screen and the exports need of every kind of figure."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from mvlr_gui.drawing.canvas import Canvas, pen
from mvlr_gui.drawing.scene import Box
from mvlr_gui.drawing.spans import UNZOOMED, Frame, Region


@dataclass(frozen=True)
class Hit:
    """What lies under the pointer."""

    lines: tuple[str, ...]
    outline: QRectF | None = None
    corner: float = 3.0
    position: int | None = None
    cell: tuple[int, int] | None = None


class Drawing(ABC):
    """Holds no widget, so it can be made and let go on any thread."""

    zoom: tuple[Region, ...] = ()
    """The part on view of each frame, in shares of its whole range."""
    frames: tuple[Frame, ...] = ()
    """The areas that zoom, as last painted."""

    @abstractmethod
    def hit(self, point: QPointF) -> Hit | None: ...

    def paint_hover(self, canvas: Canvas, hit: Hit) -> None:
        if hit.outline:
            canvas.rounded(hit.outline, hit.corner, None, pen(canvas.colours.text, 1.4))

    def is_zoomed(self) -> bool:
        return any(region != UNZOOMED for region in self.zoom)

    def reset_zoom(self) -> None:
        self.zoom = (UNZOOMED,) * len(self.zoom)

    def frame_near(self, point: QPointF) -> int:
        """The frame that a point is in, or on an axis of."""

        def distance(index: int) -> float:
            area, x, y = self.frames[index].area, point.x(), point.y()
            return max(area.left() - x, 4 * (x - area.right()), 0) + max(2 * (area.top() - y), y - area.bottom(), 0)

        return min(range(len(self.frames)), key=distance)

    def move(self, index: int, box: Box, scale: float, about: QPointF | None, by: QPointF | None) -> None:
        """Scale a frame's box about a point of the page, or drag its content by some pixels."""
        frame, (x, y) = self.frames[index], self.zoom[index]
        about = frame.area.center() if about is None else about
        across, up = frame.shares(about)
        from_across, from_up = frame.shares(about - (by or QPointF()))
        over_x_axis, over_y_axis = about.y() > frame.area.bottom(), across < 0
        keeps_y = over_x_axis or (self._zooms_along_x() and not over_y_axis)
        box.zoom_to(self.zoom[index])
        box.scaleBy((1 if over_y_axis else scale, 1 if keeps_y else scale), (x.at(across), y.at(up)))
        box.translateBy(((from_across - across) * x.length, (from_up - up) * y.length))
        self._set_zoom(index, box.zoom())

    def _zooms_along_x(self) -> bool:
        return False

    def _set_zoom(self, index: int, region: Region) -> None:
        self.zoom = (*self.zoom[:index], region, *self.zoom[index + 1 :])
