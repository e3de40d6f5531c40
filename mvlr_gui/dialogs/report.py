"""Choosing a report's sections and format."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from mvlr_engine.results.section import Section
from mvlr_engine.support.notes import Refusal
from mvlr_gui.dialogs.form import Form
from mvlr_gui.state.preferences import recall, remember
from mvlr_gui.widgets.controls import Choice, Text
from mvlr_gui.widgets.layouts import STRETCH, across

KINDS = ("Word (*.docx)", "PDF (*.pdf)", "Web page (*.html)")
ABOUT = {
    Section.SUMMARY: "a drafted methods-and-results paragraph, and the rows used",
    Section.COEFFICIENTS: "estimates, intervals and fit",
    Section.COVARIANCE: "Σ̂ and its heatmap",
    Section.RESIDUALS: "the report card and its plots",
    Section.TESTS: "joint tests, comparisons and hypotheses",
    Section.PREDICT: "scenarios and the profiler",
    Section.WORKING: "the method, step by step",
}
USUAL = [section.value for section in Section if section not in (Section.PREDICT, Section.WORKING)]


class ReportDialog(Form):
    def __init__(self, parent: QWidget, write: Callable[[list[Section], str], object], has_predicted: bool) -> None:
        self.ticks = {section: QCheckBox(f"{section}: {ABOUT[section]}") for section in Section}
        for section, tick in self.ticks.items():
            tick.setChecked(section in recall("report_sections", USUAL))
        if has_predicted:
            self.ticks[Section.PREDICT].setChecked(True)
        self.kind = Choice("Format", KINDS)
        self.kind.setCurrentText(recall("report_kind", KINDS[0]))
        kind = across(Text("Format", wrap=False), self.kind, STRETCH)
        super().__init__(parent, "Report", "Save as…", Text("Include:"), *self.ticks.values(), kind)
        self.accepted.connect(lambda: write(self._sections(), self.kind.currentText()))

    def submit(self) -> None:
        if not self._sections():
            raise Refusal("Tick at least one section.")
        remember("report_sections", [section.value for section in self._sections()])
        remember("report_kind", self.kind.currentText())

    def _sections(self) -> list[Section]:
        return [section for section, tick in self.ticks.items() if tick.isChecked()]
