"""The verdict, the report card's chips, the coefficients, Σ̂ and the residuals in order, on one screen."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from mvlr_engine.analysis import Analysis
from mvlr_engine.diagnostics.card import TITLES, Check, qualification, report_card
from mvlr_engine.diagnostics.checks.verdicts import VERDICT_NAMES
from mvlr_engine.results.catalogue import find_entry
from mvlr_engine.results.common.remarks import Remarks, aliasing, coded_groups
from mvlr_engine.results.summary.headline import headline
from mvlr_gui.pages.cards.card import remedy_buttons
from mvlr_gui.pages.cards.entry_card import EntryCard
from mvlr_gui.pages.cards.report_card import SIGNS
from mvlr_gui.pages.cards.veil import VEIL_DELAY_MS
from mvlr_gui.pages.page import Page
from mvlr_gui.state.document import Document
from mvlr_gui.state.jobs import Lane
from mvlr_gui.widgets.controls import Text, button, set_role, tip
from mvlr_gui.widgets.layouts import Flow, across, down


class _Verdict(QWidget):
    """The headline comes at once. The checks can take longer, so they wait for the plots and then qualify it."""

    shown = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._headline_of: Analysis | None = None
        self._headline = ""
        self.is_checked = False
        self.sentence, self.remedies = Text(scale=1.12), Flow()
        self.chips = [button("", lambda: document.place_wanted.emit("Residuals", "Report card")) for _ in TITLES]
        down(self.sentence, self.remedies, Flow(*self.chips, gap=5), on=self, margin=(2, 0, 2, 0), gap=5)
        self.remedies.hide()
        self._patience = QTimer(self, singleShot=True, interval=VEIL_DELAY_MS)  # so that quick answers do not flicker
        self._patience.timeout.connect(self._show_pending)
        self._show_pending()
        document.analysis_changed.connect(self._request_verdict)

    def check(self) -> None:
        analysis, jobs = self._document.analysis, self._document.jobs
        if analysis and analysis is self._headline_of and not self.is_checked and not jobs.is_running(self.sentence):
            fit = analysis.fit
            jobs.start(
                self.sentence, lambda: (report_card(fit), qualification(fit)), self._take_checks, None, Lane.CHECKS
            )

    def _request_verdict(self) -> None:
        analysis, jobs = self._document.analysis, self._document.jobs
        jobs.cancel(self)
        self._headline_of, self.is_checked = None, False
        if not self._patience.isActive():
            self._patience.start()
        if analysis and self.isVisible():
            fit = analysis.fit
            jobs.start(
                self, lambda: headline(fit) + coded_groups(fit) + aliasing(fit), partial(self._take_headline, analysis)
            )

    def _show_pending(self) -> None:
        self.sentence.setEnabled(self._headline_of is not None)
        for chip, title in zip(self.chips, TITLES, strict=True):
            chip.setText(f"…  {title}")
            chip.setToolTip("Not checked yet")
            chip.setAccessibleName(f"{title}: not checked yet")
            set_role(chip, "not_checked")

    def _take_headline(self, analysis: Analysis, remarks: Remarks) -> None:
        self._headline_of, self._headline = analysis, " ".join(remarks.sentences[:3])
        self.sentence.setText(self._headline)
        self.sentence.setEnabled(True)
        self.remedies.hold(remedy_buttons(self._document, remarks.remedies))
        self.shown.emit()

    def _take_checks(self, found: tuple[tuple[Check, ...], str]) -> None:
        checks, caveat = found
        self.is_checked = True
        self._patience.stop()
        self.sentence.setText(f"{self._headline} {caveat}".strip())
        for chip, check in zip(self.chips, checks, strict=True):
            chip.setText(f"{SIGNS[check.verdict]}  {check.title}")
            chip.setToolTip(tip(check.message))
            chip.setAccessibleName(f"{check.title}: {VERDICT_NAMES[check.verdict]}")
            set_role(chip, check.verdict)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.is_checked:
            self._request_verdict()


class SummaryPage(Page):
    def __init__(self, document: Document) -> None:
        self.verdict = _Verdict(document)
        self.grid, self.heatmap, self.residuals = (
            EntryCard(document, find_entry(id), compact=True)
            for id in ("coefficient_grid", "covariance_heatmap", "residual_order")
        )
        self.heatmap.cell_clicked.connect(document.pair_wanted)
        top = across(self.grid, self.heatmap)
        top.setStretch(0, 11)
        top.setStretch(1, 9)
        contents = QWidget()
        column = down(self.verdict, top, self.residuals, on=contents)
        column.setStretch(1, 4)
        column.setStretch(2, 5)
        super().__init__(document, contents)
        self.residuals.shown.connect(self._check_when_drawn)
        self.verdict.shown.connect(self._check_when_drawn)

    def _check_when_drawn(self) -> None:
        if self.residuals.is_current:
            self.verdict.check()
