"""A lower and an upper limit for each response."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from mvlr_engine.dataset import Kind, number_text
from mvlr_engine.model import Limits
from mvlr_engine.reading import parse_cell
from mvlr_engine.support.notes import Refusal
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Name, NumberEntry, Text, set_role
from mvlr_gui.widgets.layouts import STRETCH, across, down, empty
from mvlr_gui.widgets.pager import Pager


class LimitsEditor(QWidget):
    judged = Signal()
    """`problems` may have changed."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields: dict[str, tuple[QLineEdit, QLineEdit]] = {}
        self.problems: dict[str, str] = {}
        """By response, why the limits on screen were refused. They stay there until they are mended."""
        self._in_force: dict[str, Limits] = {}
        self.pager, self._column = Pager("Responses", self._show_limits), down(gap=3)
        down(
            across(Text("Limits to meet", bold=True, wrap=False), STRETCH, self.pager),
            self._column,
            on=self,
            margin=(0, 6, 0, 0),
            gap=4,
        )
        document.changed.connect(self._show_limits)
        document.opening.connect(self._start_afresh)
        self._show_limits()

    def _start_afresh(self) -> None:
        self.problems = {}
        self._show_limits()

    def _show_limits(self) -> None:
        model = self._document.model
        self.pager.page(len(model.responses))
        in_force = {name: model.limits.get(name, (None, None)) for name in model.responses[self.pager.span()]}
        self.problems = {name: why for name, why in self.problems.items() if in_force.get(name) == self._in_force[name]}
        self._in_force = in_force
        if list(self.fields) != list(in_force):
            self._make_fields(list(in_force))
        for name, pair in self.fields.items():
            for field, limit in zip(pair, in_force[name], strict=True):
                set_role(field, "problem" if name in self.problems else "")
                if name not in self.problems and not (field.hasFocus() and field.isModified()):
                    field.setText("" if limit is None else number_text(limit))
        self.judged.emit()

    def _make_fields(self, names: list[str]) -> None:
        refused = {name: [field.text() for field in self.fields[name]] for name in self.problems}
        empty(self._column)
        self.fields = {name: (self._field(name, "lower"), self._field(name, "upper")) for name in names}
        for name, pair in self.fields.items():
            self._column.addLayout(across(Name(name), STRETCH, *pair, gap=3))
            for field, text in zip(pair, refused.get(name, ()), strict=False):
                field.setText(text)

    def _field(self, name: str, side: str) -> QLineEdit:
        field = NumberEntry(f"The {side} limit of {name}", side)
        field.editingFinished.connect(partial(self._take, name, field))
        return field

    def _take(self, name: str, edited: QLineEdit) -> None:
        if not edited.isModified() or name not in self.fields:
            return
        edited.setModified(False)
        model = self._document.model
        self.problems.pop(name, None)
        try:
            typed = [parse_cell(field.text(), Kind.NUMBER) for field in self.fields[name]]
            limits = {**model.limits, name: [None if math.isnan(limit) else limit for limit in typed]}
            self._document.set_model(f"Set the limits of {name}", model.changed(limits=limits))
        except Refusal as refusal:
            self.problems[name] = str(refusal)
        self._show_limits()
