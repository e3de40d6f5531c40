"""The pyqtgraph scene behind a figure: a ViewBox for each panel, and the axes that are shown."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from pyqtgraph import AxisItem, GraphicsView, ScatterPlotItem, ViewBox
from pyqtgraph.graphicsItems.ScatterPlotItem import SymbolAtlas
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QWidget

from mvlr_gui.drawing.canvas import Canvas
from mvlr_gui.drawing.spans import WHOLE, Region, Span
from mvlr_gui.drawing.ticks import axis_item

DEEPEST_ZOOM = 1e-6
SPILL = 4
"""A marker at the very edge of the range spills over the frame rather than being halved."""
MOST_STAMPS = 500


class Box(ViewBox):  # type: ignore[misc]
    """It counts in shares of the panel's whole range, since Qt's transforms fail on very large or small values."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.borderRect.hide()
        self.disableAutoRange()
        self.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=DEEPEST_ZOOM, minYRange=DEEPEST_ZOOM)
        self._used: list[tuple[Hashable, Any]] = []
        self._spare: defaultdict[Hashable, list[Any]] = defaultdict(list)

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect().adjusted(-SPILL, -SPILL, SPILL, SPILL))

    def zoom_to(self, zoom: Region) -> None:
        self.setRange(xRange=zoom.x, yRange=zoom.y, disableAutoRange=False)

    def zoom(self) -> Region:
        return Region(*(WHOLE if high - low > 1 - 1e-9 else Span(low, high) for low, high in self.viewRange()))

    def empty(self) -> None:
        while self._used:
            kind, item = self._used.pop()
            item.hide()
            self._spare[kind].append(item)

    def item(self, kind: Callable[[], Any]) -> Any:
        """One to lie over those so far. An earlier one serves if it can, since new ones are slow to make."""
        item = self._spare[kind].pop() if self._spare[kind] else kind()
        item.setParentItem(self.childGroup)
        item.setZValue(len(self._used))
        item.show()
        self._used.append((kind, item))
        return item


class Scene(GraphicsView):  # type: ignore[misc]
    """It is rendered rather than shown, so that one path serves screen and paper, and a hover repaints no layer."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self.hide()
        self.setCentralItem(None)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._structure: object = None
        self._boxes: dict[int, Box] = {}
        self._axes: dict[tuple[int, bool], AxisItem] = {}
        self._stamps = SymbolAtlas()

    def prepare(self, canvas: Canvas, structure: object) -> None:
        """Keep the items only if they were made for this structure and this look."""
        structure = structure, canvas.colours, canvas.font, canvas.ratio
        if structure != self._structure or len(self._stamps) > MOST_STAMPS:
            self.scene().clear()
            self._structure, self._boxes, self._axes, self._stamps = structure, {}, {}, SymbolAtlas()
            self._stamps.setDevicePixelRatio(canvas.ratio)

    def box(self, index: int) -> Box:
        if index not in self._boxes:
            self._boxes[index] = Box()
            self.scene().addItem(self._boxes[index])
        return self._boxes[index]

    def axis(self, canvas: Canvas, index: int, vertical: bool, dates: bool) -> AxisItem:
        if (index, vertical) not in self._axes:
            self._axes[index, vertical] = axis_item(canvas, vertical, dates)
            self.scene().addItem(self._axes[index, vertical])
        return self._axes[index, vertical]

    def scatter(self, box: Box) -> ScatterPlotItem:
        """All share the pictures of their markers, at the resolution of the screen that the figure is on."""
        item = box.item(ScatterPlotItem)
        item.fragmentAtlas = self._stamps
        return item

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        painter, area = canvas.painter, area.adjusted(-SPILL, -SPILL, SPILL, SPILL)
        painter.save()
        painter.setBrush(Qt.BrushStyle.NoBrush)  # or the curves would be filled
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not canvas.on_screen)  # guides and bars stay sharp
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.scene().render(painter, area, area, Qt.AspectRatioMode.IgnoreAspectRatio)
        painter.restore()
