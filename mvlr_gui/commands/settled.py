"""Acting on what the screen shows, even if its last value was typed a moment ago."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from mvlr_gui.state.document import Document

if TYPE_CHECKING:
    from mvlr_engine.analysis import Analysis


def take_in_typing(window: QWidget) -> None:
    """A menu or a shortcut leaves the cursor in its field, which has then not yet given up its text."""
    if isinstance(field := window.focusWidget(), QLineEdit) and field.isModified():
        field.editingFinished.emit()


def once_fitted(document: Document, act: Callable[["Analysis"], object]) -> None:
    """Now, or when the change that is being fitted is done."""
    if document.analysis:
        act(document.analysis)
    elif document.is_marked and not document.problem:
        again = partial(once_fitted, document, act)
        document.analysis_changed.connect(again, Qt.ConnectionType.SingleShotConnection)
    else:
        document.complain("There is no fit yet.")
