"""Choosing another file for the model to predict, and to be checked on."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mvlr_engine.reading import FILE_PATTERNS
from mvlr_engine.study import Study
from mvlr_gui.dialogs.choose_file import file_to_open
from mvlr_gui.state.document import LOADING, Document


def choose(parent: QWidget, document: Document) -> None:
    if path := file_to_open(parent, "Predict and check on", FILE_PATTERNS):
        use(document, path)


def use(document: Document, path: Path) -> None:
    def take(read: Study) -> None:
        document.arrange(f"Check on {path.name}", replace(document.study, new_reading=read.new_reading))
        document.place_wanted.emit("Predict", "New data")

    document.jobs.start(LOADING, partial(document.study.with_new_file, path.absolute()), take)


def use_instead_of_refitting(document: Document, path: Path) -> None:
    """Straight after Replace data."""
    document.undo()
    use(document, path)


def remove(document: Document) -> None:
    document.arrange("Remove the new data", replace(document.study, new_reading=None))
