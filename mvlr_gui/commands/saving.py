"""Saving the user's work, and asking before any is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mvlr_engine.project import SUFFIX, save_project
from mvlr_engine.support.files import protect
from mvlr_engine.support.stamp import Stamp, moment_text
from mvlr_gui.dialogs.choose_file import file_to_write
from mvlr_gui.dialogs.question import Answers, Question
from mvlr_gui.state.document import Document
from mvlr_gui.state.jobs import Lane
from mvlr_gui.state.preferences import note_recent
from mvlr_gui.state.whereabouts import note_sheet

Then = Callable[[], object]
KINDS = (f"MvLR project (*{SUFFIX})",)


class Saving:
    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document

    def save(self, then: Then | None = None) -> None:
        if self._document.project_path is None:
            self.save_as(then)
        else:
            self._save_to(self._document.project_path, then)

    def save_as(self, then: Then | None = None) -> None:
        if path := file_to_write(self._window, "Save project", self._document.stem, KINDS):
            self._save_to(path, then)

    def save_to_share(self) -> None:
        """A copy without the columns that no analysis uses. The window stays on the whole project."""
        document = self._document
        if path := file_to_write(self._window, "Save a copy to share", f"{document.stem} to share", KINDS):
            study, protected = document.study_as_seen, document.open_files

            def write() -> None:
                protect(path, protected)
                save_project(study.without_unused_columns(), path)

            document.jobs.start(path, write, lambda _: document.confirmed.emit(f"Saved {path.name}"), None, Lane.FILES)

    def when_work_is_safe(self, then: Then) -> None:
        """Go on at once, or after the user has saved or discarded their changes."""
        if self._document.is_modified:
            text = f"Save your work on {self._document.stem} as a project?"
            detail = "A project keeps the data, your edits and the analyses. Your spreadsheet is not changed."
            answers: Answers = {"Save": partial(self.save, then), "Don't save": then}
            Question(self._window, "Unsaved work", text, detail, answers, safe="Save").open()
        else:
            then()

    def _save_to(self, path: Path, then: Then | None, over: Stamp | None = None) -> None:
        document, step, views = self._document, self._document.step, self._document.views

        def ended(other: Stamp | None) -> None:
            if other is None:
                note_recent(path)
                note_sheet(path, step.study.origin.path)
                document.confirmed.emit(f"Saved {path.name}")
                document.mark_saved(step, views)
                if then:
                    self.when_work_is_safe(then)
            elif document.step.project is step.project:
                self._ask_to_replace(path, other, then)
            else:
                document.complain(f"{path.name} was not saved, since it has been saved from somewhere else.")

        document.jobs.start(
            path, partial(step.project.write, document.study_as_seen, path, over), ended, None, Lane.FILES
        )

    def _ask_to_replace(self, path: Path, other: Stamp, then: Then | None) -> None:
        text = f"{path.name} has been saved from somewhere else. Replacing it would lose that work."
        detail = (
            f"The file was saved on {moment_text(other.written)}.\n"
            f"The work in this window is from {moment_text(self._document.step.made)}."
        )
        answers = {"Save as…": partial(self.save_as, then), "Replace": partial(self._save_to, path, then, other)}
        Question(self._window, "Save project", text, detail, answers, safe="Save as…").open()
