"""A page of results. Until there is a fit, it says what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text, button
from mvlr_gui.widgets.layouts import STRETCH, across, down

MARGINS = (10, 8, 10, 8)


class Page(QWidget):
    def __init__(self, document: Document, contents: QWidget) -> None:
        super().__init__()
        self.document, self._contents = document, contents
        self.advice, self._detail = Text(scale=1.3, bold=True), Text(role="muted")
        self._retry = button("Try again", document.refit, "remedy")
        self._empty = QWidget()
        for text in (self.advice, self._detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        down(
            STRETCH,
            self.advice,
            self._detail,
            across(STRETCH, self._retry, STRETCH),
            STRETCH,
            STRETCH,
            on=self._empty,
            margin=40,
        )
        down(self._empty, contents, on=self, margin=MARGINS)
        document.analysis_changed.connect(self._show_results_or_advice)
        self._show_results_or_advice()

    def turn_to(self, topic: str) -> None:
        """Only a page with topics has anywhere to turn."""

    def _show_results_or_advice(self) -> None:
        document, model = self.document, self.document.model
        if document.problem:
            advice = "There is no fit", document.problem
        elif not model.responses:
            advice = (
                "Mark the dependent columns",
                "Click Y, in the list on the left, beside each column that you want to explain.",
            )
        elif not document.is_marked:
            advice = (
                "Now mark the independent columns",
                "Click X beside each column that might explain them. The results follow at once.",
            )
        else:
            advice = "", ""
        self.advice.setText(advice[0])
        self._detail.setText(advice[1])
        self._retry.setVisible(bool(document.problem))
        (self._contents if advice[0] else self._empty).hide()
        (self._empty if advice[0] else self._contents).show()
