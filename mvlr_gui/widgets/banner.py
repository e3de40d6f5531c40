"""A strip for a message and what can be done about it, in place of a dialog."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from mvlr_gui.drawing.shortening import cut, shortened
from mvlr_gui.state.document import Message
from mvlr_gui.widgets.controls import Text, button, icon_button, set_role
from mvlr_gui.widgets.layouts import across, empty

LONGEST = 700


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.text = Text()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = across()
        across(
            self.text, self._offers, icon_button("close", "Dismiss", self.hide), on=self, margin=(14, 5, 8, 5)
        ).setStretch(0, 1)
        self.hide()

    def show_message(self, message: Message | None) -> None:
        empty(self._offers)
        if message:
            set_role(self, "warning" if message.is_problem else "notice")
            self.text.setText(message.text if len(message.text) <= LONGEST else cut(shortened(message.text), LONGEST))
            self.setAccessibleName(message.text)
            for label, action in message.offers:
                self._offers.addWidget(button(label, partial(self._accept, action), "remedy"))
        self.setVisible(message is not None)

    def _accept(self, action: Callable[[], object]) -> None:
        self.hide()
        action()
