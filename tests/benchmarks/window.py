"""The real window, driven by clicks. Run it on a display, or under Xvfb, so that painting counts."""

import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from mvlr_engine import export
from mvlr_engine.project import save_project
from mvlr_gui.app import start_application, warm_up
from mvlr_gui.commands.sharing import write_in_background
from mvlr_gui.state.jobs import Lane
from mvlr_gui.workspace import PAGES
from tests.benchmarks.common import compare, in_turn, names, numeric_file, numeric_frame, report, seconds
from tests.gui.user import User


@cache
def the_user():
    app = start_application()
    user = User(size=(1360, 840))
    warm_up(user.window)
    user.rest()
    user.app = app
    return user


def open_and_mark(path, responses, predictors):
    user = the_user()
    if user.document.history:
        user.document.mark_saved(user.document.step)
    user.window.files.open(path)
    user.rest()
    user.document.set_option("Mark", responses=responses, terms=predictors)
    user.rest()
    return user


def click_to_summary(user, column):
    """Until the grid, the heatmap and the plot are painted. The report card follows."""
    page = user.page

    def click():
        user.click_column(column, "X", wait=False)
        cards = (page.grid, page.heatmap, page.residuals)
        user.until(lambda: all(card.is_current for card in cards) and not user.document.jobs.is_busy(Lane.DRAWING))
        QApplication.processEvents()

    taken = seconds(click)
    user.rest()
    return taken


def longest_stall(work):
    """The longest gap between the beats of a timer on the window's thread."""
    user, beats, timer = the_user(), [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    user.rest()
    timer.stop()
    return np.diff([*beats, time.perf_counter()]).max()


def key_to_repaint(user, widget, keys, lanes):
    def press(key):
        QTest.keyClick(widget, key)
        QApplication.processEvents()
        user.until(lambda: not user.document.jobs.is_busy(lanes))
        QApplication.processEvents()

    return np.median([seconds(lambda key=key: press(key)) for key in keys])


def interactions(folder):
    from tests.benchmarks import peer

    numeric_frame(200, 5, 3).to_csv(folder / "small.csv", index=False)
    user = open_and_mark(folder / "small.csv", names("y", 3), names("x", 5))
    report("Click to a repainted Summary, 200 rows", np.median([click_to_summary(user, "x5") for _ in range(20)]), 50)
    user.go("Predict")
    report(
        "A slider step",
        key_to_repaint(user, user.find(QSlider, "x1 slider"), [Qt.Key.Key_Right] * 20, Lane.ANALYSIS),
        50,
    )

    path, stalls = numeric_file(folder, 1_000_000, ".csv"), {}
    stalls["load and first fit"] = longest_stall(lambda: open_and_mark(path, names("y", 10), names("x", 20)))
    ours = np.median([click_to_summary(user, "x20") for _ in range(6)])
    arrays = peer.arrays(numeric_frame(1_000_000, 20, 10))
    compare(
        "Click to a repainted Summary, 1,000,000 rows", ours, *in_turn(lambda: peer.fit(*arrays)), "statsmodels' fit", 2
    )
    plot, keys = user.page.residuals.figure_view, [Qt.Key.Key_Plus, Qt.Key.Key_Left, Qt.Key.Key_Minus] * 5
    report("A zoom or pan of 4 × 1,000,000 points, until sharp again", key_to_repaint(user, plot, keys, Lane.DRAWING))
    report("The same, to the first repaint", key_to_repaint(user, plot, keys, Lane.FILES), 50)

    document = user.document
    stalls["refit and checks"] = longest_stall(lambda: user.click_column("x20", "X"))
    user.go("Data")
    sheet = user.page.sheet_topic.sheet
    stalls["sort"] = longest_stall(lambda: sheet.sort_next(0))
    stalls["select all"] = longest_stall(lambda: QTest.keySequence(sheet, "Ctrl+A"))
    writers = {
        "out.mvlr": lambda out: save_project(document.study, out),
        "out.xlsx": lambda out: export.save_analysis(document.analysis, out),
        "out.csv": lambda out: export.save_data(document.analysis, out),
    }
    for name, write in writers.items():
        out = folder / name
        stalls[f"writing {name}"] = longest_stall(lambda o=out, w=write: write_in_background(document, o, lambda: w(o)))
    for work, stall in stalls.items():
        report(f"Longest stall in {work}", stall, 50)

    user.go("Summary")
    starts = {"a load": lambda: user.window.files.open(path), "a fit": lambda: user.click_column("x1", "X", wait=False)}
    for work, begin in starts.items():
        report(
            f"Longest wait after Cancel in {work}",
            max(_wait_after_cancel(user, begin, ms) for ms in (20, 100, 250, 400)),
            200,
        )


def _wait_after_cancel(user, begin, after_ms):
    """Until every worker is free for the next job."""
    user.document.mark_saved(user.document.step)
    begin()
    user.pause(after_ms)
    start, freed = time.perf_counter(), []
    user.document.jobs.cancel_lanes(Lane.ANALYSIS, Lane.CHECKS)
    for lane in (Lane.ANALYSIS, Lane.CHECKS):
        user.document.jobs.start(lane, time.perf_counter, freed.append, None, lane)
    user.rest()
    user.document.refit()
    user.rest()
    return max(freed) - start


def pages(folder):
    """Every topic's time to appear, and the longest stall meanwhile, on shapes that nothing was tuned to."""
    from tests.benchmarks.features import MODEL, mixed_frame

    for rows in (3_000, 30_000, 300_000):
        mixed_frame(rows).to_parquet(folder / "mixed.parquet")
        _each_topic(f"{rows:,} mixed rows", open_and_mark(folder / "mixed.parquet", MODEL.responses, MODEL.terms))
    numeric_frame(5_000, 300, 40).to_parquet(folder / "wide.parquet")
    _each_topic("5,000 × 300 × 40", open_and_mark(folder / "wide.parquet", names("y", 40), names("x", 300)))


def _each_topic(title, user):
    taken = {}

    def visit(page, topic=None):
        start = time.perf_counter()
        stall = longest_stall(lambda: user.go(page, topic))
        taken[f"{page} › {topic}" if topic else page] = time.perf_counter() - start, stall

    for page in PAGES:
        visit(page)
        for topic, button in getattr(getattr(user.page, "topics", None), "buttons", {}).items():
            if button.isVisible():
                visit(page, topic)
    report(f"{title}: the median topic", np.median([each[0] for each in taken.values()]))
    for what, part in (("slow", 0), ("stall", 1)):
        for name in sorted(taken, key=lambda name: -taken[name][part])[:3]:
            report(f"    {what}: {name}", taken[name][part])
    report("    undo and redo", seconds(lambda: (user.click("Undo"), user.click("Redo"))))


if __name__ == "__main__":
    the_user()
    print(seconds(lambda: open_and_mark(Path(sys.argv[1]), names("y", 10), names("x", 19)).click_column("x20", "X")))
    the_user().document.jobs.close()
    the_user().window.recovery.finish()
