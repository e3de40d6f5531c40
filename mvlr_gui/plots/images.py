"""Figures for a paper: 6.5 inches wide, on white. No widget is involved, so these may run on any thread."""

from typing import Literal

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QFont, QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from mvlr_engine.dataset import Dataset
from mvlr_engine.results.figure import Figure
from mvlr_gui.colours import LIGHT
from mvlr_gui.plots.canvas import Canvas
from mvlr_gui.plots.kinds import drawing_of, heights
from mvlr_gui.plots.sketch import NO_ROWS

ImageKind = Literal["png", "svg", "pdf"]

UNITS_PER_INCH = 96
PRINT_DPI = 300
METRES_PER_INCH = 0.0254
WIDTH = 624
PAGE_HEIGHT = 864
"""Nine inches. A figure is taller only if it could not be read otherwise."""
MARGIN = 6
FONT_SIZE = 11  # 8.25 points
LINE_HEIGHT = 14


def figure_image(figure: Figure, data: Dataset) -> QImage:
    scale = PRINT_DPI / UNITS_PER_INCH
    image = QImage(_size(figure) * scale, QImage.Format.Format_RGB32)
    _paint(figure, data, image, scale)
    image.setDotsPerMeterX(round(PRINT_DPI / METRES_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def figure_bytes(figure: Figure, data: Dataset, kind: ImageKind) -> bytes:
    buffer, size = QBuffer(), _size(figure)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if kind == "png":
        figure_image(figure, data).save(buffer, "PNG")  # type: ignore[call-overload]
    elif kind == "svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(UNITS_PER_INCH)
        svg.setSize(size)
        svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
        svg.setTitle(figure.title)
        svg.setDescription(figure.lead)
        _paint(figure, data, svg, 1)
    else:
        pdf = QPdfWriter(buffer)
        pdf.setTitle(figure.title)
        pdf.setResolution(UNITS_PER_INCH)
        inches = QSizeF(size) / UNITS_PER_INCH
        pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        _paint(figure, data, pdf, 1)
    return bytes(buffer.data().data())


def _size(figure: Figure) -> QSize:
    best = heights(figure).best * LINE_HEIGHT
    height = best if best > 1.3 * PAGE_HEIGHT else min(best, PAGE_HEIGHT)
    return QSize(WIDTH, 8 * round(height / 8))  # a whole number of pixels at print resolution too


def _paint(figure: Figure, data: Dataset, device: QPaintDevice, scale: float) -> None:
    size = _size(figure)
    page = QRectF(0, 0, size.width(), size.height())
    drawing = drawing_of(figure, data, (round(1.5 * size.width()), round(1.5 * size.height())), NO_ROWS)
    font = QFont(QGuiApplication.font())
    font.setPixelSize(FONT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(page, QColor(LIGHT.surface))
        drawing.paint(Canvas(painter, LIGHT, font, on_screen=False), page.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN))
