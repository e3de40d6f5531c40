"""The topic for another file: its predictions, and the check of the model on it."""

from PySide6.QtWidgets import QWidget

from mvlr_engine.reading import FILE_PATTERNS
from mvlr_gui.dialogs.choose_file import file_to_open
from mvlr_gui.pages.cards.card import Card, Work
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text, button, frame
from mvlr_gui.widgets.layouts import across, down


class FileCard(Card):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Predictions for another file")
        document.analysis_changed.connect(self.invalidate)

    def work(self) -> Work | None:
        analysis, study, path = self.document.analysis, self.document.study, self.document.file_to_predict
        return (lambda: analysis.predict(study.rows_to_predict(path))) if analysis and path else None


class NewDataControl(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.card, self.choose = FileCard(document), button("Predict another file…", self._choose, "primary")
        advice = Text(
            "Predict every row of another spreadsheet, whose columns are matched by name. "
            "Rows of this sheet that have predictors but lack a response are predicted here too."
        )
        strip = frame("card")
        across(advice, self.choose, on=strip, margin=(12, 8, 10, 8)).setStretch(0, 1)
        down(strip, self.card, on=self)
        self.card.hide()
        document.opened.connect(self._forget)

    def _forget(self) -> None:
        self.card.document.file_to_predict = None
        self.card.hide()

    def _choose(self) -> None:
        if path := file_to_open(self, "Predict the rows of", FILE_PATTERNS):
            self.card.document.file_to_predict = path
            self.card.show()
            self.card.invalidate()
