"""What the screen and the exports need of every kind of figure."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from mvlr_gui.plots.canvas import Canvas, pen
from mvlr_gui.plots.spans import UNZOOMED, Frame, Window


@dataclass(frozen=True)
class Hit:
    """What lies under the pointer."""

    lines: tuple[str, ...]
    outline: QRectF | None = None
    corner: float = 3.0
    position: int | None = None
    cell: tuple[int, int] | None = None


class Drawing(ABC):
    """Holds no widget, so it can be made, and painted on an image or a file, on any thread."""

    zoom: tuple[Window, ...] = ()
    """The part on view of each frame, in shares of its whole range."""
    frames: tuple[Frame, ...] = ()
    """The areas that zoom, as last painted."""

    @abstractmethod
    def paint(self, canvas: Canvas, area: QRectF) -> None: ...

    @abstractmethod
    def hit(self, point: QPointF) -> Hit | None: ...

    def paint_hover(self, canvas: Canvas, hit: Hit) -> None:
        if hit.outline:
            canvas.rounded(hit.outline, hit.corner, None, pen(canvas.colours.text, 1.4))

    def is_zoomed(self) -> bool:
        return any(window != UNZOOMED for window in self.zoom)

    def reset_zoom(self) -> None:
        self.zoom = (UNZOOMED,) * len(self.zoom)

    def frame_near(self, point: QPointF) -> int:
        """The frame that a point is in, or on an axis of."""

        def distance(index: int) -> float:
            area, x, y = self.frames[index].area, point.x(), point.y()
            return max(area.left() - x, 4 * (x - area.right()), 0) + max(2 * (area.top() - y), y - area.bottom(), 0)

        return min(range(len(self.frames)), key=distance)

    def move(self, index: int, scale: float = 1, about: QPointF | None = None, by: QPointF | None = None) -> None:
        """Scale a frame's window about a point of the page, or drag its content by some pixels."""
        frame, zoom = self.frames[index], self.zoom[index]
        about = frame.area.center() if about is None else about
        across, up = frame.shares(about)
        from_across, from_up = frame.shares(about - (by or QPointF()))
        over_x_axis, over_y_axis = about.y() > frame.area.bottom(), across < 0
        keeps_y = over_x_axis or (self._zooms_along_x() and not over_y_axis)
        x = zoom.x.moved(1 if over_y_axis else scale, across, from_across - across)
        y = zoom.y.moved(1 if keeps_y else scale, up, from_up - up)
        self._set_zoom(index, Window(x, y))

    def _zooms_along_x(self) -> bool:
        return False

    def _set_zoom(self, index: int, window: Window) -> None:
        self.zoom = (*self.zoom[:index], window, *self.zoom[index + 1 :])
