"""Asking for a file or a folder, starting where the user last was."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mvlr_gui.state.preferences import recall, remember


def file_to_open(parent: QWidget, title: str, patterns: Sequence[str]) -> Path | None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"Data files ({' '.join(patterns)})", "All files (*)"])
    return _chosen(dialog)


def file_to_write(parent: QWidget, title: str, name: str, kinds: Sequence[str]) -> Path | None:
    """Each kind is a filter such as 'Excel (*.xlsx)'. A name typed without its ending gets that of the kind chosen."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(kinds)

    def use_ending_of(kind: str) -> None:
        dialog.setDefaultSuffix(kind.partition("*.")[2].rstrip(")"))

    use_ending_of(kinds[0])
    dialog.filterSelected.connect(use_ending_of)
    stem = re.sub(r'[\\/:*?"<>|.\x00-\x1f]', "_", name)[:100]
    dialog.selectFile(f"{stem}.{dialog.defaultSuffix()}".rstrip("."))
    return _chosen(dialog)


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
