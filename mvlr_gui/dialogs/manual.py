"""The manual, from the pages that are installed with the app."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from mvlr_gui.widgets.layouts import across

FOLDER = Path(str(files("mvlr_manual")))
PAGES = {
    "tutorial.md": "Tutorial",
    "importing.md": "Importing",
    "results.md": "The pages",
    "building-a-model.md": "Building a model",
    "optimising.md": "Goals, best settings and contours",
    "assumptions.md": "The report card",
    "dependent-rows.md": "Time, groups, blanks",
    "new-data.md": "Checking on new data",
    "repeated-measures.md": "Repeated measures",
    "pls.md": "Many predictors (PLS)",
    "preparing.md": "Scores, reshaping and Table 1",
    "analyses.md": "Several analyses",
    "exporting.md": "Exporting",
    "methods.md": "Methods",
    "batch-and-api.md": "Batch and API",
    "project-format.md": "Projects",
    "performance.md": "Speed and limits",
    "installing.md": "Installing",
}
PICTURE_WIDTH = 680


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("MvLR manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 660)
        self.contents = QListWidget()
        self.contents.setAccessibleName("Contents")
        self.contents.addItems(list(PAGES.values()))
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 16)
        self.contents.currentRowChanged.connect(lambda row: self.turn_to(list(PAGES)[row]))
        self.browser = QTextBrowser()
        self.browser.setAccessibleName("Manual")
        self.browser.setOpenLinks(False)
        self.browser.anchorClicked.connect(self._open_link)
        across(self.contents, self.browser, on=self, margin=10)

    def _open_link(self, url: QUrl) -> None:
        if url.isRelative():
            self.turn_to(url.path(), url.fragment())

    def turn_to(self, page: str, heading: str = "") -> None:
        if page:
            self.contents.setCurrentRow(list(PAGES).index(page) if page in PAGES else self.contents.currentRow())
            self.browser.setSource(QUrl.fromLocalFile(FOLDER / page), QTextDocument.ResourceType.MarkdownResource)
        document = self.browser.document()
        document.setDocumentMargin(16)
        blocks = list(map(document.findBlockByNumber, range(document.blockCount())))
        for block in blocks:
            _restyle(block)
        document.size()  # lays out the whole page, so that the bar has its full range
        for block in blocks:
            if block.blockFormat().headingLevel() and block.text().lower().replace(" ", "-") == heading.lower():
                self.browser.verticalScrollBar().setValue(int(document.documentLayout().blockBoundingRect(block).top()))


def _restyle(block: QTextBlock) -> None:
    """Qt's Markdown leaves no room above a heading, and shows pictures at full size."""
    cursor, spacing = QTextCursor(block), block.blockFormat()
    if spacing.headingLevel() > 1:
        spacing.setTopMargin(20)
        cursor.setBlockFormat(spacing)
    cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
    if (picture := cursor.charFormat()).isImageFormat():
        picture.setProperty(QTextFormat.Property.ImageWidth, float(PICTURE_WIDTH))
        cursor.setCharFormat(picture)
