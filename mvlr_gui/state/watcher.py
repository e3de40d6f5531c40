"""Noticing that the open spreadsheet has been saved again by another program.

It looks at the file now and then. To be told instead would hold its folder open, so that on Windows no folder above it
could be renamed or moved; and many shared drives tell nobody.
"""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QObject, QTimer, Signal

from mvlr_engine.support.stamp import Stamp, stamp_of

INTERVAL_MS = 500


class Watcher(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, is_busy: Callable[[], bool]) -> None:
        """A change is reported only once `is_busy` is false."""
        super().__init__(parent)
        self._is_busy = is_busy
        self._path: Path | None = None
        self._reported: Stamp | None = None
        self._last_seen: Stamp | None = None
        self._look: Future[Stamp | None] | None = None
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self._look_again)

    def watch(self, path: Path | None) -> None:
        if path != self._path:
            self._path, self._look = path, None
            self._reported = self._last_seen = stamp_of(path)
            if path:
                self._timer.start()
            else:
                self._timer.stop()

    def _look_again(self) -> None:
        if self._look is None or self._look.done():
            earlier, self._look = self._look, _stamp_in_background(self._path)
            if earlier:
                self._consider(earlier.result())

    def _consider(self, stamp: Stamp | None) -> None:
        is_settled, self._last_seen = stamp == self._last_seen, stamp  # a save is many writes
        if is_settled and stamp not in (None, self._reported) and not self._is_busy():
            self._reported = stamp
            self.changed.emit()


def _stamp_in_background(path: Path | None) -> Future[Stamp | None]:
    """A shared drive that has gone away can take a minute to say so. Neither the window nor quitting waits for it."""
    stamp: Future[Stamp | None] = Future()
    Thread(target=lambda: stamp.set_result(stamp_of(path)), daemon=True).start()
    return stamp
