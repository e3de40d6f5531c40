"""The page for a section of the catalogue. A new result appears here with no further code."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from mvlr_engine.results.catalogue import CATALOGUE
from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.results.section import Section
from mvlr_gui.pages.cards.entry_card import EntryCard
from mvlr_gui.pages.cards.report_card import ReportCard
from mvlr_gui.pages.cards.stack import CardStack
from mvlr_gui.pages.cards.term_chart import TermChart
from mvlr_gui.pages.cards.verdict_card import VerdictCard
from mvlr_gui.pages.cards.warning import WarningStrip
from mvlr_gui.pages.page import Page
from mvlr_gui.pages.topics import Topics
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text
from mvlr_gui.widgets.layouts import across, down

Controls = Mapping[str, Callable[[Document], QWidget]]
"""Widgets that go above the results of some topics. Such a topic is offered even while it has no result."""


OWN_CARDS: dict[str, type[EntryCard]] = {"checks": ReportCard, "new_data_verdict": VerdictCard, "term_chart": TermChart}
WITH_TESTS = (Section.COEFFICIENTS, Section.TESTS, Section.PREDICT)
WITHOUT_TESTS = "Compare models"


class TopicView(CardStack):
    def __init__(self, document: Document, entries: Sequence[AnyEntry], controls: QWidget | None) -> None:
        self._document, self.controls = document, controls
        self.cards = {entry.id: OWN_CARDS.get(entry.id, EntryCard)(document, entry) for entry in entries}
        super().__init__(*filter(None, [controls]), *self.cards.values())
        document.analysis_changed.connect(self._show_cards_that_apply)
        self._show_cards_that_apply()

    def _show_cards_that_apply(self) -> None:
        if analysis := self._document.analysis:
            for card in self.cards.values():
                card.setVisible(analysis.calls_for(card.entry))


class SectionPage(Page):
    def __init__(
        self, document: Document, section: Section, controls: Controls | None = None, side: QWidget | None = None
    ) -> None:
        self._controls = controls or {}
        self._entries: dict[str, list[AnyEntry]] = {}
        for entry in CATALOGUE:
            if entry.section is section and entry.topic:
                self._entries.setdefault(entry.topic, []).append(entry)
        self.topics = Topics({topic: partial(self._make, document, topic) for topic in self._entries})
        self.side, contents = side, QWidget()
        row = across(*filter(None, [side]), self.topics)
        row.setStretchFactor(self.topics, 1)
        self.warning = WarningStrip(document) if section in WITH_TESTS else None
        self.no_tests = Text(role="muted")
        self._has_tests = section is Section.TESTS
        down(*filter(None, [self.warning]), self.no_tests, row, on=contents).setStretchFactor(row, 1)
        super().__init__(document, contents)

    def turn_to(self, topic: str) -> None:
        self.topics.turn_to(topic)

    def view(self, topic: str) -> TopicView:
        view = self.topics.view(topic)
        assert isinstance(view, TopicView)
        return view

    def _make(self, document: Document, topic: str) -> TopicView:
        view = TopicView(
            document, self._entries[topic], self._controls[topic](document) if topic in self._controls else None
        )
        if heatmap := view.cards.get("covariance_heatmap"):
            heatmap.cell_clicked.connect(document.pair_wanted)
        return view

    def _show_results_or_advice(self) -> None:
        if analysis := self.document.analysis:
            useful = [topic for topic, entries in self._entries.items() if any(map(analysis.calls_for, entries))]
            reason = analysis.why_no_tests if self._has_tests else ""
            self.no_tests.say(reason)
            self.topics.offer([*useful, *([WITHOUT_TESTS] if reason else self._controls)])
        super()._show_results_or_advice()
