"""Whether the model holds for new data."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.table import Table
from mvlr_gui.pages.cards.entry_card import EntryCard
from mvlr_gui.pages.cards.report_card import SIGNS
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text, set_role
from mvlr_gui.widgets.layouts import empty


class VerdictCard(EntryCard):
    """The table's first row as a headline, and each question in a line below it."""

    def __init__(self, document: Document, entry: AnyEntry) -> None:
        super().__init__(document, entry)
        self.headline, self.reason, questions = Text(scale=1.3, bold=True), Text(), QWidget()
        self._grid = QGridLayout(questions)
        self._grid.setContentsMargins(0, 6, 0, 2)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(2, 1)
        for part in (self.headline, self.reason, questions):
            self.body.addWidget(part)

    def present(self, result: Table | Figure) -> None:
        assert isinstance(result, Table) and self.analysis is not None
        judgement = self.analysis.judgement()  # cached from making the table
        assert judgement is not None
        self.clear_body()
        self.headline.say(f"{SIGNS[judgement.verdict]}  {judgement.headline}")
        set_role(self.headline, judgement.verdict)
        self.reason.say(judgement.reason)
        check, verdict, message = result.fields
        for row in range(1, len(result)):
            sign = Text(SIGNS[verdict.values[row]], verdict.values[row], bold=True, wrap=False)
            sign.setAccessibleName(verdict.text(row))
            for column, text in enumerate(
                (sign, Text(check.text(row), bold=True, wrap=False), Text(message.text(row)))
            ):
                self._grid.addWidget(text, row, column, Qt.AlignmentFlag.AlignTop)

    def clear_body(self) -> None:
        self.headline.say("")
        self.reason.say("")
        empty(self._grid)
