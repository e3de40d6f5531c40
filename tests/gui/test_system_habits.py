"""What Windows, macOS and a terminal expect of the app."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFileOpenEvent

from mvlr_gui.app import Application
from mvlr_gui.window import MainWindow

STARTED = "from mvlr_gui import app; app.warm_up = lambda window: print('up', flush=True); app.main()"


def test_the_folders_above_an_open_sheet_can_be_renamed_and_it_is_still_watched(user, frame, tmp_path):
    (sheet := tmp_path / "work/2025/plant.csv").parent.mkdir(parents=True)
    frame.to_csv(sheet, index=False)
    user.window.files.open(sheet)
    user.rest()
    (tmp_path / "work").rename(tmp_path / "archive")
    sheet.parent.mkdir(parents=True)
    frame.head(30).to_csv(sheet, index=False)
    user.until(lambda: len(user.document.data["a"].values) == 30)


def test_files_from_the_finder_take_the_empty_window_and_then_new_ones(user, qapp, sheet):
    for _ in range(2):
        assert Application.event(qapp, QFileOpenEvent(str(sheet)))
    user.until(lambda: all(window.document.history for window in MainWindow.open_windows))
    assert [window.document.data.name for window in MainWindow.open_windows] == [sheet.name] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="There the keys would reach the tests too")
def test_ctrl_c_in_the_terminal_quits(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", STARTED],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"MVLR_HOME": str(tmp_path)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    ) as app:
        try:
            assert app.stdout.readline() == b"up\n"
            app.send_signal(signal.SIGINT)
            assert app.wait(60) == -signal.SIGINT
        finally:
            app.kill()
