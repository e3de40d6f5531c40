"""Pinning the model, to compare it with whatever it is changed to."""

from PySide6.QtWidgets import QFrame

from mvlr_engine.preparation.edits import Pin
from mvlr_engine.preparation.follow import with_terms
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Text, button, set_role
from mvlr_gui.widgets.layouts import across


class PinControl(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        set_role(self, "card")
        self._document = document
        self.pin = button(
            "Pin the current model",
            document.pin,
            "primary",
        )
        self.restore = button(
            "Go back to the pinned",
            lambda: document.change_model(
                "Go back to the pinned model", lambda model: with_terms(model, model.compare_with or ())
            ),
        )
        self.unpin = button("Unpin", lambda: document.set_option("Unpin the model", compare_with=None))
        advice = Text(
            "Pin the model, then change its terms on the left, or exclude rows. Both appear here, side by side."
        )
        across(advice, self.pin, self.restore, self.unpin, on=self, margin=(12, 8, 10, 8)).setStretch(0, 1)
        document.changed.connect(self._show_pinned_model)
        self._show_pinned_model()

    def _show_pinned_model(self) -> None:
        model = self._document.model
        last = next(reversed(self._document.study.edits), Pin())
        self.pin.setEnabled(model.compare_with != model.terms or not isinstance(last, Pin))
        self.restore.setVisible(model.compare_with not in (None, model.terms))
        self.unpin.setVisible(model.compare_with is not None)
