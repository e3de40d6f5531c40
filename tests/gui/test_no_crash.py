"""No input, and no slip of ours inside a call from Qt, ends the process."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtTest import QTest

from mvlr_engine.study import Origin, Study
from mvlr_gui.state.jobs import Lane
from tests.gui.user import LEFT
from tests.samples import synthetic


def run_alone(journey, tmp_path, **environment):
    """In a process of its own, since a crash would end the tests."""
    done = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-m", "tests.gui.hazards", journey],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "MVLR_HOME": str(tmp_path / "home"), **environment},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr[-3000:]


def test_every_page_works_with_no_font_installed(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    run_alone("use_every_page", tmp_path, FONTCONFIG_FILE=str(tmp_path / "fonts.conf"))


def test_a_failure_in_any_override_is_reported_and_the_window_goes_on(tmp_path):
    run_alone("fail_in_every_override", tmp_path)


def test_a_failure_is_reported_even_if_it_cannot_be_logged(tmp_path):
    run_alone("fail_with_no_log", tmp_path)


def test_a_sort_that_outlasts_its_rows_is_dropped(fitted, tmp_path):
    fitted.go("Data")
    view, gate = fitted.page.sheet_topic.sheet, threading.Event()
    fitted.document.jobs.start(gate, gate.wait, lambda _: None, None, Lane.DRAWING)
    QTest.mouseClick(view.top.viewport(), LEFT, pos=view.top.viewport().rect().center())
    assert view.sheet.sorted_by
    synthetic(9).to_csv(tmp_path / "short.csv", index=False)
    study = Study.of(Origin(tmp_path / "short.csv"))
    fitted.begin_with(study)
    gate.set()
    fitted.rest()
    assert view.sheet.order is None


@pytest.mark.parametrize("role", [Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole])
def test_models_have_nothing_at_an_invalid_index(fitted, role):
    grid = fitted.card("coefficient_grid").table_view
    fitted.go("Data")
    for view in (grid, fitted.page.sheet_topic.sheet, fitted.side.columns):
        assert view.model().data(QModelIndex(), role) is None
