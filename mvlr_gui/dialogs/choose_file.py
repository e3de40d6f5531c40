"""Asking for a file or a folder, starting where the user last was."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mvlr_engine.reading import FILE_PATTERNS
from mvlr_engine.support.stamp import stamp_of
from mvlr_gui.dialogs.question import Question
from mvlr_gui.state.preferences import recall, remember


def file_to_open(parent: QWidget, title: str, patterns: Sequence[str]) -> Path | None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"Data files ({' '.join(patterns)})", "All files (*)"])
    return _chosen(dialog)


def file_to_write(parent: QWidget, title: str, name: str, kinds: Sequence[str]) -> Path | None:
    """Each kind is a filter such as 'Excel (*.xlsx)'. A name without any of their endings gets that of the kind chosen.

    It is added afterwards, since Qt would take the ".2" of "plant v1.2" for an ending, and GNOME's dialog adds none.
    """
    dialog = _dialog(parent, title, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(kinds)
    endings = {kind: kind.rpartition("(*")[2].rstrip(")") for kind in kinds}
    if f"*{Path(name).suffix.lower()}" in FILE_PATTERNS:  # a title such as “Predictions for june.csv”
        name = name.rpartition(".")[0]
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name)[:100].strip(".") + endings[kinds[0]])
    typed = _chosen(dialog)
    if typed is None or typed.name.lower().endswith(tuple(map(str.lower, endings.values()))):
        return typed
    path = typed.with_name(typed.name.rstrip(".") + endings.get(dialog.selectedNameFilter(), endings[kinds[0]]))
    return path if stamp_of(path) is None or _may_replace(parent, title, path) else None


def _may_replace(parent: QWidget, title: str, path: Path) -> bool:
    """The dialog asked only about the name as it was typed."""
    agreed: list[bool] = []
    answers = {"Replace": lambda: agreed.append(True)}
    Question(parent, title, f"“{path.name}” already exists.", "Replace it?", answers).exec()
    return bool(agreed)


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, recall("folder", str(Path.home())))
    dialog.setFileMode(mode)
    return dialog


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        remember("folder", str(path.parent))
    return path
