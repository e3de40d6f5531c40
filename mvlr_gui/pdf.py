"""The report as a PDF. No widget is involved, so this may run on any thread.

Each paragraph and table is a document of its own. That keeps every call into Qt short, and lets a caption stay with
its table, which Qt's own page breaks cannot do.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from mvlr_engine.analysis import Analysis
from mvlr_engine.export.grid import Grid, page_parts
from mvlr_engine.export.html import exhibit_words, table_html
from mvlr_engine.export.record import PROGRAM
from mvlr_engine.export.report import Exhibit, Heading, Picture, Report, analysis_report
from mvlr_engine.files import protect, replacing
from mvlr_engine.progress import checkpoint
from mvlr_engine.results.entry import Section

POINT = 10  # in the writer's units; fine enough that letters keep their true widths
WIDTH, TOP, HEIGHT = 468 * POINT, 60 * POINT, 715 * POINT
GAP = 5 * POINT
MOST_UNBROKEN = HEIGHT / 2
MOST_PAGE_ROWS = 56
FAMILIES = ["Times New Roman", "Liberation Serif", "Times"]
STYLE = f"""
h1, h2, p {{ margin: 0; }}
th, td {{ font-size: 9pt; padding: {POINT}px {3 * POINT}px; }}
th {{ font-weight: normal; vertical-align: bottom; border-bottom: {POINT // 2}px solid black; }}
table {{ border-collapse: collapse; }}
.title {{ font-size: 18pt; font-weight: bold; }} .heading {{ font-size: 14pt; font-weight: bold; }}
.lead {{ font-size: 10pt; }} .note {{ font-size: 9pt; }}
"""


def save_pdf(
    analysis: Analysis,
    path: Path,
    sections: Collection[Section] | None = None,
    pictures: Sequence[Picture] = (),
    protected: Iterable[Path | None] = (),
) -> None:
    protect(path, protected)
    with replacing(path) as stream:
        stream.write(_pdf(analysis_report(analysis, sections, pictures)))


def _pdf(report: Report) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(report.title)
    writer.setCreator(PROGRAM)
    writer.setResolution(72 * POINT)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate((writer.width() - WIDTH) / 2, TOP)
        pages = _Pages(writer, painter)
        pages.hold(f'<p class="title">{escape(report.title)}</p>')
        for done, part in enumerate(report.parts):
            checkpoint("Writing the PDF", done / len(report.parts))
            if isinstance(part, Heading):
                pages.hold(f'<p class="heading">{escape(part.text)}</p>', 3 * GAP)
            elif isinstance(part, Exhibit):
                pages.add_exhibit(part)
            else:
                pages.add_text(f"<p>{escape(part)}</p>")
    return bytes(buffer.data().data())


class _Pages:
    """Fills pages from the top."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._page, self._y = 1, 0.0
        self._held: list[tuple[float, QTextDocument]] = []
        self._number_page()

    def hold(self, html: str, gap: float = GAP) -> None:
        """Text that stays on the same page as whatever follows it."""
        self._held.append((gap, self._set(html)))

    def add_text(self, html: str) -> None:
        text = self._set(html)
        if _height(text) > self._page_room():
            text.setPageSize(QSizeF(WIDTH, self._page_room() - GAP))
        step = text.pageSize().height() if text.pageCount() > 1 else _height(text)
        for page in range(text.pageCount()):
            self._draw(text, self._claim(step), page * step, step)

    def add_exhibit(self, exhibit: Exhibit) -> None:
        caption, lead, note = exhibit_words(exhibit)
        self.hold(caption, 2.5 * GAP)
        if lead:
            self.hold(lead)
        after = min(_height(self._set(note)) + GAP, HEIGHT / 4) if note else 0
        if isinstance(exhibit.body, bytes):
            self._add_picture(QImage.fromData(exhibit.body), after)
        else:
            grids = page_parts(exhibit.body)
            for grid in grids:
                self._add_table(grid, after if grid is grids[-1] else 0)
        if note:
            self.add_text(note)

    def _add_picture(self, image: QImage, after: float) -> None:
        size = QSizeF(image.size()).scaled(WIDTH, self._page_room() - after, Qt.AspectRatioMode.KeepAspectRatio)
        top = self._claim(size.height(), after)
        self._painter.drawImage(QRectF(QPointF((WIDTH - size.width()) / 2, top), size), image)

    def _add_table(self, grid: Grid, after: float) -> None:
        """A short table stays whole. A long one repeats its headings on each page."""
        done, rows = 0, len(grid[0].cells)
        while done < rows or not done:
            checkpoint("Writing the PDF", done / (rows or 1))
            count = min(rows - done, MOST_PAGE_ROWS)
            piece = self._set_rows(grid, done, count)
            room = self._page_room() - self._y - (after if done + count == rows else 0)
            if done or room < HEIGHT / 6 or _height(piece) < MOST_UNBROKEN:
                room = self._page_room() - (after if done + count == rows else 0)
            while count > 1 and _height(piece) > room:
                count = max(1, min(count - 2, int(count * room / _height(piece))))
                piece = self._set_rows(grid, done, count)
            if done:
                self._turn_page()
            top = self._claim(_height(piece), after if done + count == rows else 0)
            self._draw(piece, top)
            for y in (top, self._y):
                self._painter.fillRect(QRectF(0, y, WIDTH, 0.75 * POINT), Qt.GlobalColor.black)
            done += count or 1

    def _set_rows(self, grid: Grid, start: int, count: int) -> QTextDocument:
        span = slice(start, start + count)
        return self._set(table_html([replace(each, cells=each.cells[span], bold=each.bold[span]) for each in grid]))

    def _page_room(self) -> float:
        """What an empty page has left once the held text is on it."""
        return HEIGHT - GAP - min(sum(gap + _height(text) for gap, text in self._held), HEIGHT / 2)

    def _claim(self, height: float, after: float = 0) -> float:
        """The top of a space of this height, below the held text, on a new page if need be."""
        if self._y and self._y + height + after > self._page_room():
            self._turn_page()
        for gap, text in self._held:
            self._y += gap if self._y else 0
            self._draw(text, self._y)
            self._y += _height(text)
        self._held.clear()
        self._y += GAP + height
        return self._y - height

    def _turn_page(self) -> None:
        self._writer.newPage()
        self._page, self._y = self._page + 1, 0.0
        self._number_page()

    def _number_page(self) -> None:
        self._draw(self._set(f'<p class="note" align="center">{self._page}</p>'), HEIGHT + 4 * GAP)

    def _set(self, html: str) -> QTextDocument:
        text, font = QTextDocument(), QFont(FAMILIES, 11)
        font.setStyleHint(QFont.StyleHint.Serif)
        text.documentLayout().setPaintDevice(self._writer)
        text.setDefaultFont(font)
        text.setDefaultStyleSheet(STYLE)
        text.setDocumentMargin(0)
        text.setTextWidth(WIDTH)
        text.setHtml(html)
        return text

    def _draw(self, text: QTextDocument, top: float, start: float = 0, height: float = HEIGHT) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(Qt.GlobalColor.white, Qt.GlobalColor.white)  # black on white, whatever the theme
        context.clip = QRectF(0, start, WIDTH, height)
        self._painter.save()
        self._painter.translate(0, top - start)
        self._painter.setClipRect(context.clip)
        text.documentLayout().draw(self._painter, context)
        self._painter.restore()


def _height(text: QTextDocument) -> float:
    return text.size().height()
