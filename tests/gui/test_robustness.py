"""Thousands of random actions, and hundreds of refits."""

import gc
import random

import numpy as np
import pandas as pd
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QScrollArea,
    QSlider,
    QTableView,
    QWidget,
)

import mvlr_engine as mvlr
from mvlr_engine.dataset import Kind
from mvlr_engine.export import save_analysis
from mvlr_engine.inference.predicting.inputs import completed
from mvlr_engine.preparation import edits, terms
from mvlr_engine.preparation.derive import FUNCTIONS, free_name
from mvlr_gui.commands import new_data
from mvlr_gui.commands.sharing import write_in_background
from mvlr_gui.pages.cards.entry_card import EntryCard
from mvlr_gui.side_panel.options import ERRORS, MISSING, OptionsPanel
from mvlr_gui.side_panel.rows import RowsQuestion
from mvlr_gui.state.jobs import Lane
from mvlr_gui.workspace import PAGES
from tests.gui.user import LEFT
from tests.samples import synthetic

ACTIONS = 1000
CURES = ("Allow for", "Look back", "Impute", "Use the bootstrap", "Add a ")


class Monkey:
    """Each method is something that a user might do, without waiting for the last thing to finish."""

    def __init__(self, user, seed, folder):
        self.user, self.document, self.random, self.folder = user, user.document, random.Random(seed), folder
        self.sheets = [folder / f"{rows}.csv" for rows in (7, 60, 400)]
        for path in self.sheets:
            rows = int(path.stem)
            frame = synthetic(rows, seed).assign(
                day=pd.date_range("2024-01-01", periods=rows),
                id=[f"S{i}" for i in range(rows)],
                lot=np.arange(rows) // 5,
            )
            frame["y3"] += 2 * np.sin(frame.lot)  # so that the card has cures to offer
            frame.assign(total=frame.y1 + frame.y2, b=frame.b.mask(frame.b > 8.5)).to_csv(path, index=False)
        user.open(self.sheets[1])

    def any(self, kind):
        shown = [
            each for each in self.user.window.workspace.findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        return self.random.choice(shown) if shown else None

    def column(self):
        return self.random.choice(self.document.data.columns)

    def mark(self):
        self.user.side.search.clear()
        column = self.column()
        self.user.click_column(
            column.name, "Y" if column.name.startswith(("y", "t")) else self.random.choice("XXXXY"), wait=False
        )

    def turn(self):
        self.user.window.workspace.tabs.setCurrentIndex(self.random.randrange(len(PAGES)))

    def click(self):
        button = self.any(QAbstractButton)
        if not (button.accessibleName().endswith("…") or getattr(button, "menu", lambda: None)()):
            QTest.mouseClick(button, LEFT)

    def choose(self):
        if combo := self.any(QComboBox):
            QTest.keyClick(combo, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Home]))

    def pick_any(self, *combos):
        for combo in combos:
            if combo.isVisible() and combo.isEnabled():
                QTest.keyClick(combo, Qt.Key.Key_F4)
                combo.view().setCurrentIndex(combo.model().index(self.random.randrange(combo.count()), 0))
                QTest.keyClick(combo.view(), Qt.Key.Key_Enter)

    def say_how_rows_are(self):
        question = self.user.side.findChild(RowsQuestion)
        self.pick_any(question.kind, question.column)

    def choose_a_method(self):
        options = self.user.side.findChild(OptionsPanel)
        if not options.isVisible():
            self.user.click("Options", wait=False)
        self.pick_any(
            self.random.choice([options.errors, options.missing, options.method, self.user.side.components.count])
        )

    def take_a_cure(self):
        """From beside the headline, or from the warning above the tests."""
        buttons = self.user.page.findChildren(QAbstractButton)
        if cures := [each for each in buttons if each.isVisible() and each.text().startswith(CURES)]:
            QTest.mouseClick(self.random.choice(cures), LEFT)

    def type(self):
        field = self.any(QLineEdit)
        field.selectAll()
        QTest.keyClicks(field, self.random.choice(["3", "12.5", "-1", "1e9", "x", " "]) + "\r")

    def slide(self):
        if slider := self.any(QSlider):
            QTest.keyClick(slider, self.random.choice([Qt.Key.Key_PageUp, Qt.Key.Key_PageDown]))

    def use_table(self):
        if view := self.any(QTableView):
            QTest.keySequence(view, self.random.choice(["Ctrl+A", "Ctrl+C", "Down", "Right", "Alt+Down"]))

    def edit(self):
        pick, column, data = self.random.choice, self.column(), self.document.data
        function = pick(list(FUNCTIONS))
        source = column.name if FUNCTIONS[function].takes else None
        choices = [
            edits.SetKind(column.name, pick(list(Kind))),
            edits.Rename(column.name, column.name + "'"),
            edits.SetCell(column.name, self.random.randrange(7), pick(["0", "", "q", "1e6"])),
            edits.Derive(free_name(data, function, source), function, source),
            edits.ExcludeWhere(column.name, "is above", ("12",)),
            edits.SetLabel(column.name),
        ]
        self.document.edit(pick(choices))

    def exclude(self):
        self.document.select(np.array(self.random.sample(range(len(self.document.data)), 2)))
        QTest.mouseClick(self.user.window.status.selection.exclude, LEFT)

    def add_terms(self):
        if len(self.document.model.predictors) < 4:
            self.document.change_model("Add terms", terms.with_two_way_terms)

    def undo(self):
        self.random.choice([self.user.window.commands.undo] * 2 + [self.user.window.commands.redo]).trigger()

    def cancel(self):
        QTest.mouseClick(self.user.window.status.cancel, LEFT)

    def export(self):
        if analysis := self.document.analysis:
            write_in_background(self.document, path := self.folder / "out.xlsx", lambda: save_analysis(analysis, path))

    def open(self):
        self.user.window.files.open(self.random.choice(self.sheets))

    def check_on_new_data(self):
        new_data.use(self.document, self.random.choice(self.sheets))

    def close(self):
        if self.document.is_modified and not self.document.jobs.is_busy(Lane.FILES):
            self.user.window.close()

    def act(self):
        weights = {
            self.mark: 20,
            self.turn: 14,
            self.click: 25,
            self.choose: 8,
            self.type: 4,
            self.slide: 2,
            self.use_table: 4,
        }
        weights |= {self.edit: 6, self.exclude: 2, self.add_terms: 1, self.undo: 8, self.cancel: 2}
        weights |= {self.say_how_rows_are: 4, self.choose_a_method: 4, self.take_a_cure: 4}
        weights |= {self.export: 0.3, self.open: 1.2, self.close: 0.5, self.check_on_new_data: 2}
        (action,) = self.random.choices(list(weights), weights.values())
        action()
        if action == self.close and (box := QApplication.activeModalWidget()):
            box.button(box.StandardButton.Cancel).click()
        QTest.qWait(self.random.choice([0, 0, 1, 8]))
        self.discard_if_asked()

    def discard_if_asked(self):
        while box := QApplication.activeModalWidget():
            if isinstance(box, QMessageBox):
                next(each for each in box.buttons() if box.buttonRole(each) == box.ButtonRole.DestructiveRole).click()
            else:
                box.reject()


def assert_screen_is_fresh(user):
    document = user.document
    if document.problem:
        return 0
    data = document.study.prepared()
    assert [(c.name, c.kind, c.text(0)) for c in document.data] == [(c.name, c.kind, c.text(0)) for c in data]
    if not document.is_marked:
        return 0
    if (panel := user.side.findChild(OptionsPanel)).isVisible():
        assert ERRORS[panel.errors.currentText()] == document.model.standard_errors
        assert MISSING[panel.missing.currentText()] == document.model.missing
    fresh, compared = mvlr.analyze(data, document.model).with_new_data(document.study.new_data()), 0
    for card in user.window.findChildren(EntryCard):
        if (
            not card.isVisible()
            or card.visibleRegion().isEmpty()
            or card.lead.text().startswith(("Cancelled.", "Correct the value that is marked"))
            or not card.entry.applies(fresh.fit)
        ):
            continue
        # A card starts its work when it is painted, which is only now if the one above has just made room for it.
        user.until(lambda card=card: card.is_current or card.visibleRegion().isEmpty(), 20)
        if card.visibleRegion().isEmpty():
            continue
        options = {key: choice.currentText() for key, choice in card.choices.items()}
        try:
            expected = fresh.result(card.entry.id, completed(fresh.fit, document.view.point), **options)
        except mvlr.Refusal as refusal:
            assert card.lead.text() == str(refusal)
            continue
        assert card.analysis is document.analysis
        assert (card.result.lead, card.result.footnotes) == (expected.lead, expected.footnotes)
        if isinstance(expected, mvlr.Table):
            # Rounding differs between runs, and iterative methods magnify it. A stale table differs grossly.
            found, wanted = card.result.to_frame(), expected.to_frame()
            pd.testing.assert_frame_equal(found, wanted, rtol=1e-5, atol=1e-9, obj=card.entry.id)
        compared += 1
    return compared


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(3))
def test_random_actions_never_fail_and_the_screen_is_never_stale(user, tmp_path, seed):
    monkey, compared, models = Monkey(user, seed, tmp_path), 0, []

    def has_seen_enough():
        return compared > 20 and any(each.autoregressive for each in models) and any(each.cluster_by for each in models)

    for step in range(4 * ACTIONS):  # where the actions lead depends on timing, so an unlucky run goes on
        if step >= ACTIONS and has_seen_enough():
            break
        monkey.act()
        if step % 8 == 0:
            for _ in range(2):
                user.rest()
                monkey.discard_if_asked()
            compared += assert_screen_is_fresh(user)
            models += [user.document.analysis.model] if user.document.analysis else []
    assert has_seen_enough()


@pytest.mark.soak
def test_memory_is_flat_over_500_refits(user, tmp_path):
    synthetic(3000).to_csv(tmp_path / "long.csv", index=False)
    user.open(tmp_path / "long.csv")
    user.mark(Y=["y1", "y2", "y3"], X=["a"])

    def after_refits(count):
        for _ in range(count):
            user.click_column("b", "X")
        gc.collect()
        return psutil.Process().memory_info().rss, len(user.window.findChildren(QWidget))

    (memory, widgets), (later_memory, later_widgets) = after_refits(40), after_refits(500)
    assert later_widgets == widgets
    assert later_memory - memory < 20e6  # keeping each fit would take over 100 MB


def test_every_control_has_a_name(fitted):
    fitted.click("Options")
    for page in PAGES:
        fitted.go(page)
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider, QTableView):
            for widget in fitted.window.findChildren(kind):
                if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                    assert widget.accessibleName() or getattr(widget, "text", str)(), (page, widget)


def test_cards_keep_their_width_whether_or_not_the_page_scrolls(fitted):
    """Otherwise a table that is within a bar's width of fitting resizes the page without end."""
    fitted.go("Coefficients")
    card, seen = fitted.card("coefficient_grid"), []
    (area,) = (each for each in fitted.page.findChildren(QScrollArea) if each.isAncestorOf(card))
    for height in (500, 3000):
        fitted.window.resize(1280, height)
        fitted.rest()
        seen.append((area.verticalScrollBar().isEnabled(), card.width()))
    assert seen == [(True, card.width()), (False, card.width())]
