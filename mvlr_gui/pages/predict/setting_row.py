"""One predictor's setting: its slider or list, its box and its padlock."""

import math

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from mvlr_engine.analysis import Input
from mvlr_engine.dataset import Kind, date_text, number_text
from mvlr_engine.support.notes import Refusal
from mvlr_gui.widgets.controls import Choice, Name, NumberEntry, icon_button, set_role
from mvlr_gui.widgets.layouts import STRETCH, across, down
from mvlr_gui.widgets.theme import icon


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel


class SettingRow(QWidget):
    moved = Signal(object)
    mistyped = Signal()

    def __init__(self, setting: Input) -> None:
        super().__init__()
        self.setting = setting
        self.problem = ""
        """Why the text on screen was refused. It stays there until it is mended, or the setting moves."""
        self._value: float | str | None = None
        self.lock = icon_button("unlocked", f"Lock {setting.name}, so that the search leaves it as it is")
        self.lock.setCheckable(True)
        self.lock.toggled.connect(lambda on: self.lock.setIcon(icon("locked" if on else "unlocked")))
        self.level = Choice(setting.name, setting.levels, self.moved.emit, longest=16)
        self.typed, self.slider = NumberEntry(setting.name), _Slider(Qt.Orientation.Horizontal)
        self.typed.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.typed.editingFinished.connect(self._take_typed)
        self._origin = math.floor(setting.low / setting.step) * setting.step
        self.slider.setAccessibleName(f"{setting.name} slider")
        self.slider.setMaximum(math.ceil((setting.high - self._origin) / setting.step))
        self.slider.setSingleStep(max(1, self.slider.maximum() // 100))
        self.slider.setPageStep(max(1, self.slider.maximum() // 10))
        self.slider.valueChanged.connect(self._take_slid)
        controls = across(self.level) if setting.levels else across(self.slider, self.typed, gap=6)
        down(across(Name(setting.name), STRETCH, self.lock, gap=2), controls, on=self, gap=0)

    def mark(self, problem: str) -> None:
        self.problem = problem
        set_role(self.typed, "problem" if problem else "")

    def show_value(self, value: float | str) -> None:
        if value == self._value and (self.problem or self.typed.isModified()):
            return
        self._value = value
        self.mark("")
        if isinstance(value, str):
            self.level.offer(self.setting.levels, value)
            return
        self.typed.setText(date_text(value) if self.setting.kind is Kind.DATE else number_text(value))
        self.typed.setCursorPosition(0)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(min(max((value - self._origin) / self.setting.step, 0), self.slider.maximum())))

    def _take_slid(self, steps: int) -> None:
        self.moved.emit(float(self.setting.snapped(np.array([self._origin + steps * self.setting.step]))[0]))

    def _take_typed(self) -> None:
        if not self.typed.isModified():
            return
        self.typed.setModified(False)
        try:
            value = self.setting.number(self.typed.text())
        except Refusal as refusal:
            self.mark(f"{self.setting.name}: {refusal}")
            self.mistyped.emit()
        else:
            self.mark("")
            self.moved.emit(self.setting.typical if math.isnan(value) else value)
