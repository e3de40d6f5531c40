"""The bar's questions, labelled columns and the order of levels, by real clicks."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.gui.test_data_page import column_command, sheet_of
from tests.gui.user import LEFT, cells_of

ANSWERS = [1, 2, 2, 3, 1, 3, 3, 2, 3]


def buttons(user):
    return [each.text() for each in user.page.sheet_topic.reading.findChildren(QAbstractButton) if each.isVisible()]


@pytest.fixture
def survey(user, tmp_path):
    frame = pd.DataFrame({"trust": ANSWERS, "size": [1, 2, 3] * 3})
    labels = {"trust": {1: "Little", 2: "Some", 3: "Much"}, "size": {1: "small", 2: "medium", 3: "large"}}
    about = ["How far do you <b>trust</b> it?", None]
    pyreadstat.write_sav(frame, tmp_path / "survey.sav", variable_value_labels=labels, column_labels=about)
    user.open(tmp_path / "survey.sav")
    return user


def test_the_bar_asks_with_both_readings_as_buttons(user, tmp_path):
    (tmp_path / "a.tsv").write_text("mass\tday\n1,234\t02/03/2024\n5,678\t04/03/2024\n")
    user.open(tmp_path / "a.tsv")
    assert {"1234", "1.234", "2024-03-02", "2024-02-03"} < set(buttons(user))
    user.click("1.234")
    user.click("2024-03-02")
    assert cells_of(sheet_of(user))[0] == ["1.234", "2024-03-02"]
    assert {"1234", "2024-02-03"}.isdisjoint(buttons(user))
    user.click("Undo this")
    assert cells_of(sheet_of(user))[0] == ["1.234", "2024-02-03"]


def test_a_likert_item_is_marked_as_y_at_once_and_shows_its_description(survey):
    survey.click_column("trust", None)
    assert survey.page.sheet_topic.inspector.description.text() == "How far do you <b>trust</b> it?"
    survey.mark(Y=["trust"], X=["size"])
    means = np.reshape(ANSWERS, (3, 3)).mean(0)
    found = survey.document.analysis.table("coefficients").to_frame()["estimate"]
    assert list(found) == pytest.approx([means[0], *(means[1:] - means[0])])
    assert list(survey.tour())


def test_levels_are_put_in_order(survey):
    survey.mark(Y=["trust"], X=["size"])
    column_command(survey, "size", "change", "Order levels")
    levels = QApplication.activeModalWidget().levels
    QTest.mouseClick(levels.viewport(), LEFT, pos=levels.visualItemRect(levels.item(2)).center())
    for text in ("Move to top", "Move down", "Move up", "Move up", "Apply"):
        survey.click(text)
    assert survey.document.analysis.fit.design.factors["size"].levels == ("large", "small", "medium")
    survey.click("Undo")
    assert survey.document.data["size"].levels == ("small", "medium", "large")
