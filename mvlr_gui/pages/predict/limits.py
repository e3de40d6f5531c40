"""A lower and an upper limit for each response."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from mvlr_engine.dataset import Kind, number_text
from mvlr_engine.reading import parse_cell
from mvlr_engine.support.notes import Refusal
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Name, Text, entry
from mvlr_gui.widgets.layouts import STRETCH, across, down, empty
from mvlr_gui.widgets.pager import Pager


class LimitsEditor(QWidget):
    mistyped = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields: dict[str, tuple[QLineEdit, QLineEdit]] = {}
        self.pager, self._column = Pager("Responses", self._show_limits), down(gap=3)
        down(
            across(Text("Limits to meet", bold=True, wrap=False), STRETCH, self.pager),
            self._column,
            on=self,
            margin=(0, 6, 0, 0),
            gap=4,
        )
        document.changed.connect(self._show_limits)

    def _show_limits(self) -> None:
        if not self.isVisible():
            return
        model = self._document.model
        self.pager.page(len(model.responses))
        if list(self.fields) != list(names := model.responses[self.pager.span()]):
            empty(self._column)
            self.fields = {name: (self._field(name, "lower"), self._field(name, "upper")) for name in names}
            for name, pair in self.fields.items():
                self._column.addLayout(across(Name(name), STRETCH, *pair, gap=3))
        for name, pair in self.fields.items():
            for field, limit in zip(pair, model.limits.get(name, (None, None)), strict=True):
                if not (field.hasFocus() and field.isModified()):
                    field.setText("" if limit is None else number_text(limit))

    def _field(self, name: str, side: str) -> QLineEdit:
        field = entry(f"The {side} limit of {name}", side)
        field.setFixedWidth(9 * self.fontMetrics().averageCharWidth())
        field.editingFinished.connect(partial(self._take, name, field))
        return field

    def _take(self, name: str, edited: QLineEdit) -> None:
        if not edited.isModified() or name not in self.fields:
            return
        edited.setModified(False)
        model = self._document.model
        try:
            typed = [parse_cell(field.text(), Kind.NUMBER) for field in self.fields[name]]
            limits = {**model.limits, name: [None if math.isnan(limit) else limit for limit in typed]}
            self._document.set_model(f"Set the limits of {name}", model.changed(limits=limits))
        except Refusal as refusal:
            self.mistyped.emit(str(refusal))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_limits()
