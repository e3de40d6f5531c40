"""Carrying edits over to new data. One that cannot apply there waits in its place, and applies again when it can."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.preparation.edits import Edit, ExcludeRows, IncludeRows, SetCell
from mvlr_engine.preparation.lineage import subject_of
from mvlr_engine.preparation.matching import GONE, Revision
from mvlr_engine.preparation.trail import Trail
from mvlr_engine.support.arrays import NO_ROWS, Indices
from mvlr_engine.support.notes import Refusal, counted
from mvlr_engine.support.progress import checkpoint


@dataclass(frozen=True, eq=False)
class Entry:
    edit: Edit
    """As the user made it, with each row's number on the trail in place of its position."""
    corrects: str | None = None
    """The text that a corrected cell had. Once the sheet says something else there, the sheet is believed."""
    applies: bool = True
    obstacle: str = ""
    """Why it does not apply, or does so to only some of its rows."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """Every edit that was made before the data were last read, whether it applies or not."""

    entries: tuple[Entry, ...] = ()
    trail: Trail = field(default_factory=Trail)

    def in_force(self) -> tuple[Edit, ...]:
        return tuple(_moved(entry.edit, self.trail.positions) for entry in self.entries if entry.applies)

    def waiting(self) -> list[str]:
        return [f"“{entry.edit}” is waiting: {entry.obstacle}" for entry in self.entries if entry.obstacle]

    def including(self, edits: Sequence[Edit], data: Dataset) -> "Ledger":
        """`edits` are all that apply to `data`: those in force here, and then any made since."""
        known = sum(entry.applies for entry in self.entries)
        trail = self.trail.including(np.concatenate([NO_ROWS, *map(rows_of, edits[known:])]), data)
        numbers, texts = trail.numbers(len(data)), _corrected_texts(edits, data)
        fresh = (Entry(_moved(edit, numbers), texts.get(i)) for i, edit in enumerate(edits) if i >= known)
        return Ledger((*self.entries, *fresh), trail)

    def after(self, revision: Revision) -> tuple["Ledger", Dataset]:
        """Also the new data, edited. An edit goes on waiting if it would undo one that the user has made since."""
        moved = replace(self, trail=self.trail.after(revision))
        ledger, data = moved._tried(revision.new)
        in_force, held = self._applying(), ledger._applying() - self._applying()
        if held and not in_force <= ledger._applying():
            due = in_force & moved._tried(revision.new, held)[0]._applying()
            if not due <= ledger._applying():
                for place in sorted(held):
                    if due <= moved._tried(revision.new, held - {place})[0]._applying():
                        held.remove(place)
                return moved._tried(revision.new, held)
        return ledger, data

    def _applying(self) -> set[int]:
        return {place for place, entry in enumerate(self.entries) if entry.applies}

    def _tried(self, data: Dataset, held: Collection[int] = ()) -> tuple["Ledger", Dataset]:
        entries = []
        for place, entry in enumerate(self.entries):
            checkpoint("Applying edits", place / len(self.entries))
            try:
                if place in held:
                    raise Refusal("it clashes with a later edit.")
                data, obstacle = _applied(entry, self.trail.positions, data)
                entries.append(replace(entry, applies=True, obstacle=obstacle))
            except Refusal as refusal:
                entries.append(replace(entry, applies=False, obstacle=str(refusal)))
        return replace(self, entries=tuple(entries)), data


def rows_of(edit: Edit) -> Indices:
    if isinstance(edit, SetCell):
        return np.array([edit.position])
    return edit.positions if isinstance(edit, ExcludeRows | IncludeRows) else NO_ROWS


def _applied(entry: Entry, positions: Indices, data: Dataset) -> tuple[Dataset, str]:
    """Also a word on any of its rows that are gone. Raises a Refusal if none of the edit applies."""
    rows = positions[rows_of(entry.edit)]
    gone = int(np.count_nonzero(rows == GONE))
    absence = f"the sheet has changed or lost {counted(gone, 'row')} that it names." if gone else ""
    if (column := subject_of(entry.edit)) is not None and column not in data:
        raise Refusal(f"the data have no column {column}.")
    if gone and gone == len(rows):
        raise Refusal(absence)
    edit = _moved(entry.edit, positions)
    if isinstance(edit, SetCell) and data[edit.column].text(edit.position) != entry.corrects:
        raise Refusal("that cell has changed in the sheet.")
    return edit.apply(data), absence


def _moved(edit: Edit, moves: Indices) -> Edit:
    if isinstance(edit, SetCell):
        return replace(edit, position=int(moves[edit.position]))
    if isinstance(edit, ExcludeRows | IncludeRows):
        return replace(edit, positions=np.setdiff1d(moves[edit.positions], [GONE]))
    return edit


def _corrected_texts(edits: Sequence[Edit], data: Dataset) -> dict[int, str]:
    texts = {}
    last = max((place for place, edit in enumerate(edits) if isinstance(edit, SetCell)), default=-1)
    for place, edit in enumerate(edits[: last + 1]):
        checkpoint("Applying edits", place / len(edits))
        if isinstance(edit, SetCell):
            texts[place] = data[edit.column].text(edit.position)
        data = edit.apply(data)
    return texts
