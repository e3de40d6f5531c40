"""Keeping track of hand-picked rows while a sheet changes, and knowing them again when they come back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.preparation.revisions.matching import GONE, Fingerprints, Hashes, Revision, places
from mvlr_engine.support.arrays import NO_ROWS, Indices

WITNESSES = 32
Printer = Callable[[tuple[str, ...]], Fingerprints]


@dataclass(frozen=True, eq=False)
class Sighting:
    """How some rows once looked. It holds hashes and no cells, so a row that was deleted from the sheet is not kept."""

    columns: tuple[str, ...]
    rows: Indices
    signatures: Hashes
    witnesses: Hashes
    """Of rows from all over that sheet. Where most are absent, a row that looks the same does so by chance."""
    is_first: bool

    def find(self, data: Dataset, printer: Printer) -> Indices:
        if all(name in data for name in self.columns):
            found = places(np.append(self.signatures, self.witnesses), printer(self.columns).signatures)
            if np.mean(found[len(self.rows) :] != GONE) >= 0.5:
                return found[: len(self.rows)]
        return np.full(len(self.rows), GONE)


@dataclass(frozen=True, eq=False)
class Trail:
    """Each row that the user has picked has a number here, which it keeps wherever it moves."""

    positions: Indices = field(default_factory=lambda: NO_ROWS)
    """By number, where each row is in the present data, or GONE."""
    sightings: tuple[Sighting, ...] = ()
    """Of each row as it was when picked and, while it is gone, as it was last seen."""

    def including(self, positions: Indices, data: Dataset) -> "Trail":
        if not len(fresh := np.setdiff1d(positions, self.positions)):
            return self
        rows = len(self.positions) + np.arange(len(fresh))
        first = _sighting(data, data.names, rows, fresh, is_first=True)
        return Trail(np.append(self.positions, fresh), (*self.sightings, first))

    def numbers(self, size: int) -> Indices:
        """By position in the present data, which have `size` rows."""
        numbers, present = np.full(size, GONE), np.flatnonzero(self.positions != GONE)
        numbers[self.positions[present]] = present
        return numbers

    def after(self, revision: Revision) -> "Trail":
        printer = cache(partial(Fingerprints, revision.new))
        positions, was_here = np.full(len(self.positions), GONE), self.positions != GONE
        for sighting in self.sightings:
            sought = (positions[sighting.rows] == GONE) & (sighting.is_first | ~was_here[sighting.rows])
            if sought.any():
                positions[sighting.rows[sought]] = sighting.find(revision.new, printer)[sought]
        unseen, returned = was_here & (positions == GONE), positions[~was_here & (positions != GONE)]
        positions[unseen] = revision.follow(self.positions[unseen], returned)

        sightings = [each for each in self.sightings if each.is_first or (positions[each.rows] == GONE).any()]
        if len(lost := np.flatnonzero(was_here & (positions == GONE))):
            # They may come back to the sheet as it was, or as it is now, with a column refilled or renamed.
            for names in dict.fromkeys(map(tuple, (revision.old.names, revision.steady))):
                if revision.is_most(len(names)):
                    sightings.append(_sighting(revision.old, names, lost, self.positions[lost], is_first=False))
        return Trail(positions, tuple(sightings))

    def lost(self, data: Dataset) -> "Trail":
        """When the whole of the table `data` is gone."""
        rows = np.flatnonzero(self.positions != GONE)
        last = [_sighting(data, data.names, rows, self.positions[rows], is_first=False)] if len(rows) else []
        return Trail(np.full(len(self.positions), GONE), (*self.sightings, *last))


def _sighting(data: Dataset, names: Sequence[str], rows: Indices, positions: Indices, is_first: bool) -> Sighting:
    signatures = Fingerprints(data, names).signatures
    spread = np.unique(np.linspace(0, len(data) - 1, WITNESSES).astype(int))
    return Sighting(tuple(names), rows, signatures[positions], signatures[spread], is_first)
