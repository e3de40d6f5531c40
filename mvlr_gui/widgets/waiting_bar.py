"""A strip that stays for as long as any of the user's work is waiting for its rows or columns."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from mvlr_engine.support.notes import counted
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Name, button, set_role
from mvlr_gui.widgets.layouts import across


class WaitingBar(QFrame):
    list_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        set_role(self, "notice")
        self._document = document
        self.text = Name()
        show, forget = (
            button("What is waiting?", self.list_wanted.emit, "link"),
            button("Forget", document.forget_waiting, "link"),
        )
        across(self.text, show, forget, on=self, margin=(14, 2, 8, 2)).setStretch(0, 1)
        document.changed.connect(self._count)
        self.hide()

    def _count(self) -> None:
        count = len(self._document.study.waiting())
        verb = "does not fit these data. It is" if count == 1 else "do not fit these data. They are"
        self.text.setText(f"{counted(count, 'part')} of your work {verb} kept, to apply again when the sheet allows.")
        self.setVisible(count > 0)
