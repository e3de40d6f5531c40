"""Removing and restoring terms in the ranked chart, and Simplify."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from tests.gui.user import cells_of, click_cell

TOPIC = ("Coefficients", "Which terms matter")


def click_term(user, name):
    terms = user.card("term_chart").terms
    click_cell(terms, [row[0] for row in cells_of(terms)].index(name), 2)
    user.rest()


def test_a_click_removes_a_term_with_its_products_and_the_keyboard_restores_them(fitted):
    fitted.document.set_option("", terms=["a", "b", "g", ["a", "b"]])
    whole = fitted.document.model
    fitted.go(*TOPIC)
    click_term(fitted, "b")
    assert fitted.document.model.terms == (("a",), ("g",)) and "a × b, built on it" in fitted.message
    terms = fitted.card("term_chart").terms
    assert terms.headerItem().text(1) == "p (optimistic)"
    assert [terms.topLevelItem(i).checkState(0) == Qt.CheckState.Checked for i in range(4)] == [1, 1, 0, 0]
    fitted.press("End")
    fitted.press("Space")
    assert fitted.document.model == whole and fitted.window.focusWidget() is terms


def test_simplify_shows_what_would_change_and_undo_takes_it_back(fitted):
    fitted.document.set_option("", terms=["a", "b", "g", ["b", "b"]])
    whole = fitted.document.model
    fitted.go(*TOPIC)
    proposal = fitted.table("simplify")
    assert fitted.document.model == whole
    fitted.click("Remove 1 term")
    assert fitted.document.model.terms == (("a",), ("b",), ("g",))
    fitted.go("Coefficients", "Grid")
    assert list(fitted.table("fit").predicted_r2) == list(proposal.predicted_r2_after)
    fitted.press("Ctrl+Z")
    assert fitted.document.model == whole


def test_a_model_left_with_no_term_keeps_every_page(user, tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=list("yzabc"))
    noise.to_csv(tmp_path / "noise.csv", index=False)
    user.open(tmp_path / "noise.csv")
    user.mark(Y=["y", "z"], X=list("abc"))
    user.go(*TOPIC)
    user.click("Remove 3 terms")
    list(user.tour())
    user.go("Summary")
    assert "predicts nothing" in user.page.verdict.sentence.text()
    user.go(*TOPIC)
    click_term(user, "b")
    assert user.document.model.terms == (("b",),)
