"""What can be done with the rows that are selected in any plot or table."""

import numpy as np

from mvlr_engine.preparation.edits import ExcludeRows, IncludeRows
from mvlr_engine.support.arrays import NO_ROWS
from mvlr_engine.support.notes import counted
from mvlr_gui.state.document import Document, Offer


def exclude_selection(document: Document, reason: str) -> None:
    if len(rows := document.selection):
        document.edit(ExcludeRows(np.unique(rows), reason))
        document.select(NO_ROWS)
        announce_exclusion(document, f"Excluded {counted(len(rows), 'row')}.")


def include_selection(document: Document) -> None:
    if len(rows := document.selection):
        document.edit(IncludeRows(np.unique(rows)))


def announce_exclusion(document: Document, text: str) -> None:
    compare: Offer = ("See what changed", lambda: document.place_wanted.emit("Coefficients", "Exclusions"))
    document.say(text, *([compare] if document.is_marked else []), ("Undo", document.undo))
