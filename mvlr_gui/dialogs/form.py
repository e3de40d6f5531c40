"""What the small dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from mvlr_engine.support.notes import Refusal
from mvlr_gui.widgets.controls import Text, set_role
from mvlr_gui.widgets.layouts import down


class Form(QDialog):
    """Stays open, showing the reason, if `submit` raises a Refusal."""

    def __init__(self, parent: QWidget, title: str, verb: str, *contents: QWidget | QLayout) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.problem = Text(role="problem")
        buttons = QDialogButtonBox()
        self.confirm = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        set_role(self.confirm, "primary")
        buttons.accepted.connect(self._confirmed)
        buttons.rejected.connect(self.reject)
        down(*contents, self.problem, buttons, on=self, margin=16, gap=10)
        self.confirm.setDefault(True)  # only once it is in the dialog does it stay the default
        self.problem.hide()

    def submit(self) -> None:
        raise NotImplementedError

    def _confirmed(self) -> None:
        try:
            self.submit()
        except Refusal as refusal:
            self.problem.say(str(refusal))
        else:
            self.accept()
