"""Checks an installed copy: `mvlr` opens an example in a real window, and `mvlr-batch` reports on it."""

import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mvlr_gui import app
from mvlr_gui.dialogs import manual
from mvlr_gui.state import examples
from mvlr_gui.widgets import theme
from mvlr_gui.window import MainWindow


def drive(window: MainWindow) -> None:
    QTest.qWaitForWindowExposed(window)
    QTest.mouseClick(window.welcome.examples[0], Qt.MouseButton.LeftButton)
    for _ in range(600):
        pause = QEventLoop()  # QTest.qWait keeps the interpreter lock, and would starve the worker
        QTimer.singleShot(100, pause.quit)
        pause.exec()
        if window.document.analysis and window.workspace.page("Summary").verdict.is_checked:
            break
    summary = window.workspace.page("Summary")
    print(summary.verdict.sentence.text())
    drawn = all(card.result is not None for card in (summary.grid, summary.heatmap, summary.residuals))
    has_icons = not any(theme.icon(name).pixmap(24).isNull() for name in ("mvlr", "open", "number"))
    has_manual = all((manual.FOLDER / page).exists() for page in manual.PAGES)
    QApplication.exit(0 if drawn and has_icons and has_manual and not window.banner.isVisible() else 1)


assert Path(app.__file__).is_relative_to(sys.prefix), "this is the checkout, not the installed copy"
batch = [
    Path(sys.executable).with_name("mvlr-batch"),
    examples.FOLDER / "penguins.csv",
    "-y",
    "Body mass (g)",
    "-x",
    "Species",
]
assert "Species[Gentoo]" in subprocess.check_output(batch, encoding="utf-8")
with TemporaryDirectory() as folder:
    report = Path(folder, "report.pdf")
    no_display = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    subprocess.run([*batch, "--out", report], env=no_display, check=True)
    assert b"/Subtype /Image" in report.read_bytes(), "the PDF has no plots"

warm_up = app.warm_up
app.warm_up = lambda window: (warm_up(window), QTimer.singleShot(0, lambda: drive(window)))
sys.exit(entry_points(group="gui_scripts")["mvlr"].load()())
