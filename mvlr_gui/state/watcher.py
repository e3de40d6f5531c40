"""Noticing that the open spreadsheet has been saved again by another program."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from mvlr_engine.support.stamp import Stamp, stamp_of

QUIET_MS = 600


class Watcher(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, is_busy: Callable[[], bool]) -> None:
        """A change is reported only once `is_busy` is false."""
        super().__init__(parent)
        self._is_busy = is_busy
        self._path: Path | None = None
        self._stamp: Stamp | None = None
        self._system = QFileSystemWatcher(self)
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)  # a save is many writes
        self._quiet.timeout.connect(self._look)
        self._system.fileChanged.connect(lambda: self._quiet.start())
        self._system.directoryChanged.connect(lambda: self._quiet.start())

    def watch(self, path: Path | None) -> None:
        if path != self._path:
            self._path = path
            self._stamp = self._renew()

    def _look(self) -> None:
        if self._is_busy():
            self._quiet.start()
        elif (stamp := self._renew()) not in (None, self._stamp):
            self._stamp = stamp
            self.changed.emit()

    def _renew(self) -> Stamp | None:
        """Spreadsheet programs save by replacing the file, which ends a watch on it; so its folder is watched too."""
        if watched := self._system.files() + self._system.directories():
            self._system.removePaths(watched)
        if self._path is not None:
            self._system.addPaths([str(self._path), str(self._path.parent)])
        return stamp_of(self._path)
