"""Carrying edits over to new data. An edit of a row follows that very row, or is dropped and reported."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.dataset import Dataset, Kind
from mvlr_engine.preparation.edits import Edit, ExcludeRows, IncludeRows, SetCell
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Refusal, counted
from mvlr_engine.support.progress import checkpoint

GONE = -1


def carry_over(edits: Sequence[Edit], old: Dataset, new: Dataset) -> tuple[tuple[Edit, ...], Dataset, list[str]]:
    """The edits that still apply, `new` with them applied, and a sentence for each that does not."""
    moves = cache(lambda: _row_moves(old, new))
    carried, data, notes = [], new, []
    for edit in edits:
        if isinstance(edit, SetCell):
            if (position := int(moves()[edit.position])) == GONE:
                notes.append(f"“{edit}” no longer applies: {old.row_name(edit.position)} has changed or gone.")
                continue
            edit = replace(edit, position=position)
        elif isinstance(edit, ExcludeRows | IncludeRows):
            positions = moves()[edit.positions]
            if gone := int(np.count_nonzero(positions == GONE)):
                notes.append(f"“{edit}” no longer applies to {counted(gone, 'row')}, changed or gone in the new data.")
            if gone == len(positions):
                continue
            edit = replace(edit, positions=np.sort(positions[positions != GONE]))
        try:
            data = edit.apply(data)
            carried.append(edit)
        except Refusal as refusal:
            notes.append(f"“{edit}” no longer applies. {refusal}")
    return tuple(carried), data, notes


def _row_moves(old: Dataset, new: Dataset) -> Indices:
    """Where each old row is in the new data, judged by all of its cells."""
    shared = [column.name for column in old if column.name in new and new[column.name].kind is column.kind]
    moves = np.full(len(old), GONE)
    if 2 * len(shared) <= len(old.columns):
        return moves
    before, now = _fingerprints(old, shared), _fingerprints(new, shared)
    (old_once, old_places), (new_once, new_places) = _occurring_once(before), _occurring_once(now)
    _, in_old, in_new = np.intersect1d(old_once, new_once, assume_unique=True, return_indices=True)
    moves[old_places[in_old]] = new_places[in_new]
    # Rows that repeat cannot be told apart, except where nothing above them has changed.
    overlap = min(len(old), len(new))
    unchanged = int(np.append(before[:overlap] == now[:overlap], False).argmin())
    moves[:unchanged] = np.arange(unchanged)
    # If few rows match, this is another sheet and the matches are chance.
    return moves if 2 * np.count_nonzero(moves != GONE) >= overlap else np.full(len(old), GONE)


def _occurring_once(prints: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], Indices]:
    distinct, places, counts = np.unique(prints, return_index=True, return_counts=True)
    return distinct[counts == 1], places[counts == 1]


def _fingerprints(data: Dataset, names: Sequence[str]) -> NDArray[np.uint64]:
    from pandas.util import hash_array

    prints = np.zeros(len(data), np.uint64)
    for done, name in enumerate(names):
        checkpoint("Matching rows", done / len(names))
        column = data[name]
        if column.kind is Kind.CATEGORY:
            cells = hash_array(np.array([*column.levels, ""], object))[column.values]
        else:
            cells = hash_array(np.nan_to_num(column.values, nan=np.inf))
        prints = prints * np.uint64(1_000_003) ^ cells
    return prints
