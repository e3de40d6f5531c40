"""The one question about how the rows were collected."""

from PySide6.QtWidgets import QFormLayout, QWidget

from mvlr_engine.dataset import Kind
from mvlr_engine.preparation.follow import gave_way, with_rows
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Choice, Text, tip
from mvlr_gui.widgets.layouts import down

INDEPENDENT, IN_TIME, GROUPED = "independent", "in time order", "grouped"
FILE_ORDER, UNCHOSEN = "(the file's order)", "(choose a column)"
METHODS = {
    "least_squares": {IN_TIME: "Autoregressive errors", GROUPED: "Cluster-robust errors"},
    "pls": {IN_TIME: "Cross-validated by stretches", GROUPED: "Cross-validated by whole groups"},
}


class RowsQuestion(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._names: list[str | None] = []
        self.kind = Choice("Rows are", (INDEPENDENT, IN_TIME, GROUPED), self._pick_kind)
        self.kind.setToolTip(
            tip(
                "In time order: each row follows on from the last. "
                "Grouped: several rows come from one subject, school or batch."
            )
        )
        self.column, self.method = Choice("By column"), Text(role="muted", scale=0.92)
        self.column.activated.connect(lambda row: self._answer(self.kind.currentText(), self._names[row]))
        self._form = QFormLayout()
        self._form.setSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(Text("Rows are", wrap=False), self.kind)
        self._form.addRow(Text("by", wrap=False), self.column)
        down(self._form, self.method, on=self, margin=(4, 2, 2, 2), gap=2)
        document.changed.connect(self._show_answer)
        document.data_changed.connect(self._show_answer)

    def _show_answer(self) -> None:
        model = self._document.model
        kind = IN_TIME if model.autoregressive else GROUPED if model.cluster_by else INDEPENDENT
        self.kind.setCurrentText(kind)
        self._offer_columns(kind, model.cluster_by or model.order_by)
        self.method.say(METHODS[model.method].get(kind, ""))

    def _offer_columns(self, kind: str, current: str | None) -> None:
        self._form.setRowVisible(self.column, kind != INDEPENDENT)
        if kind != INDEPENDENT:
            names = [each.name for each in self._document.data or () if each.name not in self._document.model.responses]
            blank = [FILE_ORDER] if kind == IN_TIME else [] if current else [UNCHOSEN]
            self._names = [*(None for _ in blank), *names]
            self.column.offer([*blank, *names])
            self.column.setCurrentIndex(self._names.index(current) if current in self._names else 0)

    def _pick_kind(self, kind: str) -> None:
        """Groups wait for their column. Time takes the only column of dates, if none has been chosen."""
        model = self._document.model
        if kind == GROUPED and not model.cluster_by:
            self.method.say("")
            self._offer_columns(kind, None)
            return
        dates = [each.name for each in self._document.data or () if each.kind is Kind.DATE]
        order = model.order_by or (dates[0] if len(dates) == 1 else None)
        self._answer(kind, model.cluster_by if kind == GROUPED else order)

    def _answer(self, kind: str, column: str | None) -> None:
        document, before = self._document, self._document.model
        if kind == GROUPED and column is None:
            return
        in_time: dict[str, object] = {"autoregressive": before.autoregressive or True, "order_by": column}
        model = (
            with_rows(before, **in_time)
            if kind == IN_TIME
            else with_rows(before, cluster_by=column if kind == GROUPED else None)
        )
        document.set_model(f"Take the rows as {kind}", model)
        self._show_answer()
        if given_up := gave_way(before, model):
            document.say(given_up, ("Undo", document.undo))
