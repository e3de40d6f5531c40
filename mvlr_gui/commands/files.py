"""Opening, reloading and saving the user's work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from mvlr_engine.dataset import Dataset
from mvlr_engine.project import SUFFIX, is_project, open_project, save_project
from mvlr_engine.reading import FILE_PATTERNS
from mvlr_engine.study import Origin, Study
from mvlr_engine.support.notes import Refusal
from mvlr_gui.dialogs.choose_file import file_to_open, file_to_write
from mvlr_gui.dialogs.import_settings import ImportDialog
from mvlr_gui.state.document import LOADING, Document, Offer
from mvlr_gui.state.examples import Example
from mvlr_gui.state.jobs import Lane
from mvlr_gui.state.preferences import note_recent
from mvlr_gui.state.watcher import Watcher

Then = Callable[[], object]


class Files(QObject):
    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self._changed_on_disk)
        document.changed.connect(lambda: self._watcher.watch(document.study.origin.path))

    def choose(self) -> None:
        if path := file_to_open(self._window, "Open", (*FILE_PATTERNS, f"*{SUFFIX}")):
            self.open(path)

    def open(self, path: Path) -> None:
        if is_project(path):
            self.load(partial(open_project, path), partial(note_recent, path), project_path=path)
        else:
            self._open_origin(Origin(path.absolute()))

    def open_example(self, example: Example) -> None:
        self.load(example.study)

    def paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._open_origin(Origin(text=text))
        else:
            self._document.complain("The clipboard holds no cells. Copy some in a spreadsheet, then paste again.")

    def _open_origin(self, origin: Origin) -> None:
        def refused(refusal: Refusal) -> None:
            offer: Offer = (
                "Import settings…",
                lambda: ImportDialog(self._window, origin, str(refusal), self._open_origin).open(),
            )
            self._document.complain(str(refusal), *([offer] if origin.path is None or origin.path.is_file() else []))

        opened = partial(note_recent, origin.path) if origin.path else None
        self.load(partial(Study.of, origin), opened, refused, unsaved=origin.path is None)

    def load(
        self,
        read: Callable[[], Study],
        opened: Then | None = None,
        refused: Callable[[Refusal], object] | None = None,
        project_path: Path | None = None,
        unsaved: bool = False,
    ) -> None:
        """What is open stays as it is until the new file has been read, and any unsaved work dealt with."""

        def work() -> tuple[Study, Dataset]:
            study = read()
            return study, study.prepared()

        def take(loaded: tuple[Study, Dataset]) -> None:
            self._document.open(*loaded, project_path, unsaved)
            if opened:
                opened()

        self._document.jobs.start(LOADING, work, lambda loaded: self.when_work_is_safe(partial(take, loaded)), refused)

    def reload(self) -> None:
        origin = self._document.study.origin
        self._change_data(
            "Reload", lambda study: study.on_new_data(origin), f"Reloaded {self._document.study.reading.data.name}."
        )

    def replace_data(self) -> None:
        if path := file_to_open(self._window, "Run this analysis on", FILE_PATTERNS):
            self._change_data(
                "Replace the data", lambda study: study.on_new_file(path), f"The same analysis, on {path.name}."
            )

    def _change_data(self, label: str, change: Callable[[Study], tuple[Study, list[str]]], news: str) -> None:
        document, before = self._document, self._document.study

        def take(outcome: tuple[Study, list[str]]) -> None:
            if document.study is before:
                if outcome[0].origin.path != before.origin.path:
                    document.project_path = None  # or Save would put next month's data over last month's project
                document.take_new_data(label, outcome[0], [news, *outcome[1]])
            else:
                self._change_data(label, change, news)  # the user has worked on meanwhile

        document.jobs.start(LOADING, partial(change, before), take)

    def _changed_on_disk(self) -> None:
        """A project holds its own copy of the data, which changes only when the user says so."""
        if self._document.project_path is None and not self._document.jobs.is_running(LOADING):
            self.reload()
        else:
            self._document.say(
                f"{self._document.study.reading.data.name} has changed on disk.", ("Reload", self.reload)
            )

    def save(self, then: Then | None = None) -> None:
        if self._document.project_path is None:
            self.save_as(then)
        else:
            self._save_to(self._document.project_path, then)

    def save_as(self, then: Then | None = None) -> None:
        if path := file_to_write(self._window, "Save project", self._document.stem, [f"MvLR project (*{SUFFIX})"]):
            self._save_to(path, then)

    def _save_to(self, path: Path, then: Then | None) -> None:
        document, study, history = self._document, self._document.study, self._document.history

        def saved(_: None) -> None:
            note_recent(path)
            document.confirmed.emit(f"Saved {path.name}")
            if document.history is history:
                document.mark_saved(study, path)
            if then:
                self.when_work_is_safe(then)

        document.jobs.start(path, partial(save_project, study, path), saved, None, Lane.FILES)

    def when_work_is_safe(self, then: Then) -> None:
        """Go on at once, or after the user has saved or discarded their changes."""
        if not self._document.is_modified:
            then()
            return
        Button = QMessageBox.StandardButton
        text = f"Save your work on {self._document.stem} as a project?"
        box = QMessageBox(
            QMessageBox.Icon.Question, "Unsaved work", text, Button.Save | Button.Discard | Button.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText("A project keeps the data, your edits and the model. Your spreadsheet is not changed.")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(Button.Discard).setText("Don't save")
        box.button(Button.Save).clicked.connect(lambda: self.save(then))
        box.button(Button.Discard).clicked.connect(lambda: then())
        box.open()
