"""Keeping a copy of unsaved work, one folder for each window, and finding the copies that a crash left behind."""

import json
import shutil
import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer

from mvlr_engine.project import open_project, save_project
from mvlr_engine.project.values import encoded
from mvlr_engine.project.work import with_work, work_json
from mvlr_engine.reading import Reading
from mvlr_engine.support.files import replacing
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.stamp import Stamp
from mvlr_gui.state.document import Document
from mvlr_gui.state.history import Step
from mvlr_gui.state.jobs import Lane
from mvlr_gui.state.preferences import own_folder
from mvlr_gui.state.project_file import ProjectFile

DELAY_MS = 1500
STATE = "state.json"


class RecoveryCopy:
    """A folder with a project for the data, written once, and a small file for the work, written at every change.

    Its lock is held for as long as a living window owns it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)
        self._written: tuple[Reading, str, Reading | None] | None = None

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, step: Step, name: str) -> None:
        study, project = step.study, step.project
        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.claim()
            self.folder.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise Refusal(f"Its folder could not be made: {error.strerror}.") from error
        if self._written is None or self._written[0] is not study.reading or self._written[2] is not study.new_reading:
            data_file = f"{uuid.uuid4().hex}.mvlr"
            save_project(study, self.folder / data_file)
            self._written = study.reading, data_file, study.new_reading
        state = {
            "name": name,
            "saved_as": project.path and str(project.path.absolute()),
            "stamp": project.stamp,
            "sheet": study.origin.path and str(study.origin.path.absolute()),
            "project": self._written[1],
        }
        with replacing(self.folder / STATE) as stream:
            stream.write(encoded(state | work_json(study)))
        for earlier in self.folder.glob("*.mvlr"):
            if earlier.name != self._written[1]:
                with suppress(OSError):  # a virus scanner may have it; the next write tries again
                    earlier.unlink()

    def name(self) -> str:
        return str(self._state()["name"])

    def written(self) -> datetime:
        return datetime.fromtimestamp((self.folder / STATE).stat().st_mtime)

    def _state(self) -> Any:
        return json.loads((self.folder / STATE).read_bytes())

    def read(self) -> Step:
        """With the project's stamp as the lost window knew it, so that Save notices any later work there."""
        state = self._state()
        study = with_work(open_project(self.folder / state["project"]), state)
        path, stamp, sheet = map(state.get, ("saved_as", "stamp", "sheet"))
        project = ProjectFile(path and Path(path), stamp and Stamp(*stamp))
        return Step("", study.with_sheet_at(Path(sheet)) if sheet else study, project, self.written())

    def delete(self) -> None:
        self._written = None
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def abandoned() -> list[RecoveryCopy]:
    """Each is claimed, so that no other window offers it too."""
    copies = [copy for copy in map(RecoveryCopy, sorted((own_folder() / "recovery").glob("*/"))) if copy.claim()]
    for copy in copies:
        if not (copy.folder / STATE).exists():
            copy.delete()
    return [copy for copy in copies if copy.folder.exists()]


class Recovery(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._copy = RecoveryCopy(own_folder() / "recovery" / uuid.uuid4().hex)
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._update)
        document.changed.connect(self._update_soon)
        document.view_changed.connect(self._update_soon)

    def adopt(self, copy: RecoveryCopy) -> None:
        """Restored work keeps its old copy until a new one replaces it."""
        self._document.jobs.start(self._copy, self._copy.delete, lambda _: None, None, Lane.RECOVERY)
        self._copy = copy

    def finish(self) -> None:
        """After the jobs have been closed."""
        self._timer.stop()
        self._copy.delete()

    def _update_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        document, copy = self._document, self._copy
        if document.jobs.is_running(self):  # large data take a while, and must not be started afresh at every click
            self._timer.start()
            return
        step, name = replace(document.step, study=document.study_as_seen), document.stem
        work = (lambda: copy.write(step, name)) if document.is_modified else copy.delete
        document.jobs.start(self, work, lambda _: None, self._warn, Lane.RECOVERY)

    def _warn(self, refusal: Refusal) -> None:
        if not self._warned:
            self._warned = True
            self._document.complain(f"No copy can be kept against a crash, so save your work often. {refusal}")
