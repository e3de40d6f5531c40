"""A question that must be answered before something is lost."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Answers = Mapping[str, Callable[[], object]]


class Question(QMessageBox):
    """Cancel is always offered. Enter gives the `safe` answer, or else cancels, so that a stray key loses nothing."""

    def __init__(
        self, parent: QWidget, title: str, text: str, detail: str, answers: Answers, safe: str | None = None
    ) -> None:
        super().__init__(QMessageBox.Icon.Question, title, text, QMessageBox.StandardButton.Cancel, parent.window())
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setInformativeText(detail)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setDefaultButton(QMessageBox.StandardButton.Cancel)
        for label, act in answers.items():
            role = QMessageBox.ButtonRole.AcceptRole if label == safe else QMessageBox.ButtonRole.DestructiveRole
            button = self.addButton(label, role)
            button.clicked.connect(lambda _=False, act=act: act())
            if label == safe:
                self.setDefaultButton(button)
