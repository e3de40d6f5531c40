"""Small things that a newcomer meets in going from one file to the next."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QAbstractButton, QWidget

from mvlr_gui.dialogs import choose_file


def written(path, rows=200, columns=30, **cells):
    frame = pd.DataFrame(np.random.default_rng(rows).normal(size=(rows, columns)).round(2)).add_prefix("tag")
    for name, value in cells.items():
        frame.loc[5, name] = value
    frame.to_csv(path, index=False)
    return path


def test_a_likely_code_for_missing_is_taken_as_one_by_a_click(user, tmp_path):
    user.open(written(tmp_path / "plant.csv", tag1=-999))
    user.click(next(each for each in user.page.findChildren(QAbstractButton) if each.text() == "It means missing"))
    assert user.document.data["tag1"].missing_count() == 1
    user.click("Undo")
    assert user.document.data["tag1"].missing_count() == 0


def test_another_file_opens_at_its_first_cell(user, tmp_path):
    user.open(written(tmp_path / "one.csv"))
    topic = user.page.sheet_topic
    topic.show_column("tag29")
    topic.sheet.scrollToBottom()
    user.open(written(tmp_path / "two.csv", rows=300))
    assert (topic.sheet.horizontalScrollBar().value(), topic.sheet.verticalScrollBar().value()) == (0, 0)
    assert topic.sheet.current_column.name == "tag0"


def test_the_focus_ring_goes_with_the_chosen_topic(user, tmp_path):
    user.open(written(tmp_path / "one.csv"))
    buttons = user.page.topics.buttons
    buttons["Sheet"].setFocus()
    user.click(buttons["Columns"])
    assert user.window.focusWidget() is buttons["Columns"]


def test_a_suggested_name_has_one_ending(qtbot, monkeypatch):
    offered = []
    monkeypatch.setattr(choose_file, "_chosen", lambda dialog: offered.extend(dialog.selectedFiles()))
    qtbot.addWidget(parent := QWidget())
    choose_file.file_to_write(parent, "Save table", "Predictions for june.xlsx", ["CSV (*.csv)"])
    assert offered[0].endswith("/Predictions for june.csv")
