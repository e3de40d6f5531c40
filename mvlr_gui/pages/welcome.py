"""The first page: open a file, drop one, paste cells, or pick a recent file or an example."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from mvlr_gui.commands.files import Files
from mvlr_gui.state.examples import Example, examples
from mvlr_gui.state.preferences import recent_files
from mvlr_gui.widgets.controls import Text, button, frame
from mvlr_gui.widgets.layouts import STRETCH, Flow, across, down, scrolling
from mvlr_gui.widgets.theme import icon

WIDTH = 760


class WelcomePage(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        logo = Text(wrap=False)
        logo.setPixmap(icon("mvlr").pixmap(56))
        about = Text("Several dependent columns, one set of predictors. Your data never leave this computer.", "muted")
        title = across(logo, down(Text("MvLR", scale=2, bold=True), about, gap=0), gap=14)
        title.setStretch(1, 1)

        self.open_button = button("Open a spreadsheet…", files.choose, "primary")
        self.paste_button = button(
            "Paste cells", files.paste, help="Copy cells in any spreadsheet, then paste them here."
        )
        hint, kinds = (
            Text("or drop a file here"),
            Text("Excel, CSV, OpenDocument, SPSS, Stata, Parquet, or a saved project", "muted"),
        )
        for text in (hint, kinds):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        drop = frame("drop")
        down(across(STRETCH, self.open_button, self.paste_button, STRETCH), hint, kinds, on=drop, margin=30)

        self._recent_title, self.recent = Text("Recent", bold=True), Flow()
        self.examples = [self._tile(example) for example in examples()]
        column = QWidget()
        column.setFixedWidth(WIDTH)
        tiles = down(*(across(*self.examples[at : at + 2], gap=12) for at in range(0, len(self.examples), 2)), gap=12)
        parts = (Text("Or try an example", bold=True), tiles, self._recent_title, self.recent)
        down(title, drop, *parts, on=column, gap=14)
        down(scrolling(down(STRETCH, across(STRETCH, column, STRETCH), STRETCH, STRETCH, margin=20)), on=self)

    def _tile(self, example: Example) -> QPushButton:
        tile = button("", partial(self._files.open_example, example), "tile", example.credit)
        tile.setAccessibleName(f"Example: {example.title}")
        down(Text(example.title, bold=True), Text(example.about, "muted"), STRETCH, on=tile, margin=12, gap=3)
        tile.setStyleSheet(f"QPushButton {{ min-height: {3 * self.fontMetrics().height() + 30}px }}")
        return tile

    def _link(self, path: Path) -> QPushButton:
        return button(path.name, partial(self._files.open, path), "link", str(path))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.hold([self._link(path) for path in recent_files()])
        self._recent_title.setVisible(bool(recent_files()))
