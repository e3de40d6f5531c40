"""A matrix of coloured cells, with its colour bar."""

from functools import lru_cache
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QLinearGradient, QPainter

from mvlr_engine.formatting import MINUS, Style, format_number
from mvlr_engine.results.figure import Heatmap
from mvlr_gui.drawing.canvas import CENTRE, LEFT, RIGHT, Canvas, pen
from mvlr_gui.drawing.colours import Colours, faded
from mvlr_gui.drawing.drawing import Drawing, Hit
from mvlr_gui.drawing.spans import UNZOOMED, Frame, Region, Span

GAP = 6.0
BAR_WIDTH = 10.0
STEPS = 127
"""Shades on each side of zero."""
MOST_SHAPES = 2000
"""More cells than this are one image, and show their values on hover or zoom."""
SMALLEST_TEXT = 0.75
SLANT = 0.71  # the sine of 45°


class HeatmapDrawing(Drawing):
    def __init__(self, body: Heatmap) -> None:
        self.body = body
        self.zoom = (UNZOOMED,)
        self._steps = (np.rint(np.nan_to_num(body.shade).clip(-1, 1) * STEPS) + STEPS).astype(np.uint8)

    def paint(self, canvas: Canvas, area: QRectF) -> None:
        body, line = self.body, canvas.line_height
        if not body.rows or not body.columns:
            return
        rows, columns = _on_view(len(body.rows), self.zoom[0].y), _on_view(len(body.columns), self.zoom[0].x)
        left = min(max(map(canvas.width, body.rows)), area.width() * 0.26) + GAP
        right = 3 * GAP + BAR_WIDTH + canvas.width(f"{MINUS}1") + line + GAP
        width = max(min(area.width() - left - right, len(columns) * 9 * line), 4.0)
        widest, across = max(map(canvas.width, body.columns)), width / len(columns)
        slanted = widest > across - GAP and across < 5 * line
        top = (min(widest * SLANT + line / 2, area.height() * 0.27) if slanted else line) + GAP
        height = max(min(area.height() - top - GAP, len(rows) * 4.5 * line), 4.0)
        corner = area.center() + QPointF(left - right - width, top - GAP - height) / 2
        cells = QRectF(round(corner.x()), round(corner.y()), round(width), round(height))
        frame = Frame(cells, Region(Span(columns.start, columns.stop), Span(rows.start, rows.stop)), downward=True)
        self.frames = (frame,)
        self._paint_cells(canvas, rows, columns)
        self._paint_values(canvas, rows, columns)
        for row in rows[:: ceil(0.85 * line * len(rows) / height)]:
            name, y = body.rows[row], frame.y(row + 0.5)
            canvas.text(name, cells.left() - GAP, y, RIGHT, room=left - GAP, colour=canvas.colours.text)
        for column in columns[:: ceil(1.2 * line / across) if slanted else 1]:
            name, x, colour = body.columns[column], frame.x(column + 0.5), canvas.colours.text
            if slanted:
                room = (min(top - GAP, area.right() - x) - line / 3) / SLANT
                canvas.text(name, x, cells.top() - GAP, room=room, colour=colour, angle=-45)
            else:
                canvas.text(name, x, cells.top() - line / 2 - 3, CENTRE, room=across - GAP, colour=colour)
        self._paint_bar(canvas, cells, area)

    def cell_rect(self, row: int, column: int) -> QRectF:
        return QRectF(self.frames[0].point(column, row), self.frames[0].point(column + 1, row + 1))

    def hit(self, point: QPointF) -> Hit | None:
        if not self.frames or not self.frames[0].area.adjusted(0, 0, -0.01, -0.01).contains(point):
            return None
        body, frame = self.body, self.frames[0]
        column, row = (floor(span.at(share)) for span, share in zip(frame.region, frame.shares(point), strict=True))
        shade = format_number(body.shade[row, column], Style.FRACTION)
        lines = (
            f"{body.rows[row]} × {body.columns[column]}",
            self._value(row, column) + self._mark(row, column),
            f"{body.shade_label}: {shade}" if shade and body.shade[row, column] != body.values[row, column] else "",
        )
        return Hit(lines, self.cell_rect(row, column).adjusted(-0.5, -0.5, 0.5, 0.5), cell=(row, column))

    def _value(self, row: int, column: int) -> str:
        return format_number(self.body.values[row, column], self.body.style)

    def _mark(self, row: int, column: int) -> str:
        return "*" if self.body.marked is not None and self.body.marked[row, column] else ""

    def _paint_cells(self, canvas: Canvas, rows: range, columns: range) -> None:
        table, area = _colour_table(canvas.colours), self.frames[0].area
        steps = self._steps[rows.start : rows.stop, columns.start : columns.stop]
        pixels = steps.tobytes()
        image = QImage(pixels, len(columns), len(rows), len(columns), QImage.Format.Format_Indexed8)
        image.setColorTable(table)
        painter = canvas.painter
        if canvas.on_screen:
            painter.drawImage(area, image)
        elif steps.size > MOST_SHAPES:  # enlarged, since a viewer would blur single pixels
            painter.drawImage(area, image.scaled(image.size() * ceil(1500 / max(steps.shape))))
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for row in rows:
                for column in columns:
                    colour = image.pixelColor(column - columns.start, row - rows.start)
                    painter.fillRect(self.cell_rect(row, column), colour)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if min(area.width() / len(columns), area.height() / len(rows)) >= 8:
            grout = pen(canvas.colours.surface)
            canvas.rules(area, [self.frames[0].x(column) for column in columns[1:]], True, grout)
            canvas.rules(area, [self.frames[0].y(row) for row in rows[1:]], False, grout)
        canvas.rounded(area.adjusted(-0.5, -0.5, 0.5, 0.5), 1, None, pen(faded(canvas.colours.border, 0.7)))

    def _paint_values(self, canvas: Canvas, rows: range, columns: range) -> None:
        """Either every value or none, so that a blank cell always means that there is no value."""
        frame, cell, colour = self.frames[0], self.cell_rect(rows[0], columns[0]), canvas.colours.text
        if min(cell.width(), cell.height()) < 0.65 * canvas.line_height:
            return
        texts = {}
        roomy = cell.height() >= 0.85 * canvas.line_height and cell.width() >= 1.8 * canvas.line_height
        if roomy and len(rows) * len(columns) <= MOST_SHAPES:
            texts = {(row, column): self._value(row, column) for row in rows for column in columns}
        star = 0 if self.body.marked is None else canvas.width("*")
        scale = min((cell.width() - 4) / (max(map(canvas.width, texts.values()), default=0) + star + 1), 1)
        if not texts or scale < SMALLEST_TEXT:
            marked = [] if self.body.marked is None else np.argwhere(self.body.marked[np.ix_(rows, columns)]).tolist()
            for row, column in marked:
                y = frame.y(rows[row] + 0.5) + canvas.line_height / 8
                canvas.text("*", frame.x(columns[column] + 0.5), y, CENTRE, colour=colour)
            return
        for (row, column), text in texts.items():
            x = frame.x(column + 0.5) - scale * (canvas.width(text) + star) / 2
            canvas.text(text + self._mark(row, column), x, frame.y(row + 0.5), colour=colour, scale=scale)

    def _paint_bar(self, canvas: Canvas, cells: QRectF, area: QRectF) -> None:
        line = canvas.line_height
        height = min(max(min(cells.height(), 16 * line), 5 * line), area.height() - line)
        top = min(cells.top() + max(min((cells.height() - height) / 2, 0), -line), area.bottom() - height - line / 2)
        bar = QRectF(cells.right() + 2 * GAP + 0.5, round(top) + 0.5, BAR_WIDTH, round(height))
        gradient = QLinearGradient(bar.topLeft(), bar.bottomLeft())
        for share, text in ((0.0, "1"), (0.5, "0"), (1.0, f"{MINUS}1")):
            gradient.setColorAt(share, canvas.colours.diverging(1 - 2 * share))
            canvas.text(text, bar.right() + 4, bar.top() + 4 + share * (bar.height() - 8), LEFT)
        canvas.painter.fillRect(bar, gradient)
        canvas.rounded(bar, 0, None, pen(canvas.colours.border))
        length = min(canvas.width(self.body.shade_label), area.height())
        middle = min(max(bar.center().y(), area.top() + length / 2), area.bottom() - length / 2)
        x = bar.right() + GAP + canvas.width(f"{MINUS}1") + line / 2 + 2
        canvas.text(self.body.shade_label, x, middle, CENTRE, room=length, angle=-90)

    def _set_zoom(self, index: int, region: Region) -> None:
        """A side that is short enough to read as it is does not zoom."""
        sides = zip((self.body.columns, self.body.rows), region, self.zoom[0], strict=True)
        self.zoom = (
            Region(*(new if new.length * len(names) >= min(len(names), 6) else old for names, new, old in sides)),
        )


def _on_view(count: int, shares: Span) -> range:
    shown = max(round(shares.length * count), 1)
    first = min(round(shares.low * count), count - shown)
    return range(first, first + shown)


@lru_cache(maxsize=2)
def _colour_table(colours: Colours) -> list[int]:
    return [colours.diverging(step / STEPS).rgba() for step in range(-STEPS, STEPS + 1)]
