"""Partial least squares in the side panel: its number of components, and the way back."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mvlr_engine.preparation.follow import gave_way, with_method
from mvlr_gui.state.document import Document
from mvlr_gui.widgets.controls import Choice, Text, button, tip
from mvlr_gui.widgets.layouts import across, down

METHODS = {"Least squares": "least_squares", "Partial least squares": "pls"}
AUTOMATIC = "Automatic"


def use_method(document: Document, name: str) -> None:
    before = document.model
    document.set_model(f"Use {name.lower()}", model := with_method(before, METHODS[name]))
    if given_up := gave_way(before, model):
        document.say(given_up, ("Undo", document.undo))


class Components(QWidget):
    """Only there while the method is partial least squares."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.count = Choice("Components", picked=self._set_count)
        self.count.setToolTip(
            tip("How many blends of the predictors are used. Cross-validation chooses, unless you do.")
        )
        back = button("Back to least squares", partial(use_method, document, "Least squares"))
        row = across(Text("PLS components", wrap=False), self.count)
        row.setStretch(1, 1)
        down(row, back, on=self, margin=(4, 2, 2, 0), gap=3)
        self.hide()
        document.changed.connect(self._show_count)
        document.analysis_changed.connect(self._show_count)

    def _set_count(self, text: str) -> None:
        count = None if text.startswith(AUTOMATIC) else int(text)
        self._document.set_option("Set the number of components", components=count)

    def _show_count(self) -> None:
        model, analysis = self._document.model, self._document.analysis
        self.setVisible(model.method == "pls")
        if model.method == "pls":
            suggested, tried = analysis.component_counts() if analysis else (None, 0)
            automatic = AUTOMATIC if suggested is None else f"{AUTOMATIC} ({suggested})"
            counts = sorted({*range(1, tried + 1), model.components or 1})
            self.count.offer([automatic, *map(str, counts)], str(model.components or automatic))
