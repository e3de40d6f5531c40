"""Whole processes, with their imports."""

import shutil
import sys
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.common import CORE, compare, names, numeric_file, report, run
from tests.benchmarks.in_memory import R_PEER

BATCH = [sys.executable, "-c", "import sys; from mvlr_gui.batch import main; sys.exit(main())"]
MARKS = [f"-{name[0]}{name}" for name in names("y", 10) + names("x", 20)]
# Each prints the time of its first paint.
AT_FIRST_PAINT = """
import os, time
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMainWindow
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            print(time.time(), flush=True)
            os._exit(0)
        return False
show = QMainWindow.show
QMainWindow.show = lambda self: (self.installEventFilter(Watch(self)), show(self))
"""
BARE = "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()"
OURS = "from mvlr_gui.app import main; main()"
# Prints the longest gap between a timer's beats, by the clock and in CPU, until all is loaded.
WHILE_WARMING = """
import gc, os, time
from PySide6.QtCore import QTimer
from mvlr_gui import app
beats, warm_up = [], app.warm_up
def beat():
    beats.append((time.perf_counter(), time.thread_time()))
    if gc.get_freeze_count() > 10_000:
        print(*(max(b[i] - a[i] for a, b in zip(beats, beats[1:])) for i in (0, 1)), flush=True)
        os._exit(0)
app.warm_up = lambda window: (QTimer(window, interval=1, timeout=beat).start(), beat(), warm_up(window))
app.main()
"""


def least(*commands, repeats=3):
    return np.min([[run(command)[:2] for command in commands] for _ in range(repeats)], axis=0)


def batch(path):
    return [*BATCH, path, *MARKS, "--tables", ",".join(CORE), "--out", path.with_name("result.json")]


def csv(folder):
    clean, untidy = numeric_file(folder, 1_000_000, ".csv"), folder / "untidy.csv"
    if not untidy.exists():
        text = clean.read_bytes().replace(b",", b";").replace(b".", b",")
        typo = text.index(b";", len(text) // 2)
        untidy.write_bytes(b"Process data\n" + text[:typo] + b"x" + text[typo:])
    peers = ([sys.executable, Path(__file__).with_name("peer.py"), clean, engine] for engine in ("c", "pyarrow"))
    ours, messy, *by_engine = least(batch(clean), batch(untidy), *peers, repeats=4)
    theirs = np.min(by_engine, axis=0)
    compare(
        f"{clean.stat().st_size / 1e6:.0f} MB of CSV to the core tables", ours[0], theirs[0], "pandas, statsmodels", 3
    )
    compare("Its peak memory", ours[1] / 1e6, theirs[1] / 1e6, "pandas, statsmodels", 2, "MB")
    compare("The same with semicolons, commas, a title and a typo", messy[0], ours[0], "the clean file", 1 / 1.5)


def xlsx(folder):
    """The target is for every run, so this gives the pair of runs that favours R most."""
    if shutil.which("Rscript"):
        workbook = numeric_file(folder, 100_000, ".xlsx")
        pairs = [(run(batch(workbook))[0], run([*R_PEER, workbook])[0]) for _ in range(4)]
        ours, theirs = min(pairs, key=lambda pair: pair[1] / pair[0])
        compare("100,000 × 30 xlsx to the core tables, the worst of four", ours, theirs, "R", 2)


def start(folder):
    def to_first_paint(code):
        begun = time.time()
        return float(run([sys.executable, "-c", AT_FIRST_PAINT + code])[2]) - begun

    times = np.min([[to_first_paint(code) for code in (OURS, BARE)] for _ in range(7)], axis=0)
    compare("Start to a visible window", *times, "a bare window", 1 / 3)


def warming(folder):
    clock, cpu = np.median(
        [list(map(float, run([sys.executable, "-c", WHILE_WARMING])[2].split())) for _ in range(3)], 0
    )
    report(f"Longest stall just after the start ({1000 * cpu:.0f} ms of CPU)", clock, 50)


def huge(folder):
    def in_the_window(rows):
        _, peak, output = run([sys.executable, "-m", "tests.benchmarks.window", numeric_file(folder, rows, ".csv")])
        return float(output), peak

    (small, _), (large, peak) = in_the_window(1_000_000), in_the_window(10_000_000)
    report("10,000,000 × 20 × 10 in the window", large, 40_000)
    compare("10,000,000 × 20 × 10: open, mark, Summary, checks, refit", large, small, "a million rows", 1 / 12)
    compare("Its peak memory", peak / 1e6, 10_000_000 * 30 * 8 / 1e6, "the numbers alone", 1 / 2, "MB")
