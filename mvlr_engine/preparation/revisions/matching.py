"""Telling which row of a revised sheet is which row of the old one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.dataset import Column, Dataset, Kind
from mvlr_engine.support.arrays import Indices, Mask
from mvlr_engine.support.progress import checkpoint

GONE = -1
STEADY_SHARE = 0.9
Hashes = NDArray[np.uint64]


class Fingerprints:
    """A hash of each row's cells in some columns. Rows with the same hash are twins."""

    def __init__(self, data: Dataset, names: Sequence[str]) -> None:
        self.hashes: Hashes = np.zeros(len(data), np.uint64)
        for done, name in enumerate(names):
            checkpoint("Matching rows", done / len(names))
            self.hashes = _mixed(self.hashes, _cells(data[name]))

    @cached_property
    def signatures(self) -> Hashes:
        """Distinct for every row, and the same in another sheet only if the row has as many twins there."""
        return _signatures(self.hashes)


@dataclass(frozen=True, eq=False)
class Revision:
    """Two readings of a sheet. A row is the same row as long as most of its cells are, and all that are `used`."""

    old: Dataset
    new: Dataset
    used: Collection[str]

    def follow(self, positions: Indices, taken: Indices) -> Indices:
        """Where these old rows are now, or GONE. The new rows in `taken` are known to be others."""
        moves = np.full(len(self.old), GONE)
        if not len(positions) or not self.is_most(len(self._shared)):
            return moves[positions]
        before, now = (Fingerprints(data, self._shared).hashes for data in (self.old, self.new))
        now[taken] = ~now[taken]
        overlap = min(len(before), len(now))
        sure = places(_signatures(before), _signatures(now)) != GONE
        sure[: np.append(before[:overlap] == now[:overlap], False).argmin()] = True

        def is_revision() -> bool:
            """If few rows match, this is another sheet and the matches are chance."""
            return bool(2 * np.count_nonzero(sure) >= overlap)

        _fill(moves, _by_neighbours(before, now))
        _fill(moves, _by_rank(before, now))
        if (moves[positions] == GONE).any() or not is_revision():
            changed, fresh = ~_among(before, now), ~_among(now, before)
            for guess in self._guesses():
                guess[~(changed & fresh[guess])] = GONE
                sure |= _fill(moves, self._where_alike(guess))
        return moves[positions] if is_revision() else np.full(len(positions), GONE)

    def is_most(self, columns: int) -> bool:
        return 2 * columns > len(self.old.columns)

    @cached_property
    def steady(self) -> list[str]:
        """The shared columns, less any that is unused and has been refilled."""

        def is_steady(name: str) -> bool:
            checkpoint("Matching rows")
            before, now = _cells(self.old[name]), _cells(self.new[name])
            return bool(max(_among(before, now).mean(), _among(now, before).mean()) >= STEADY_SHARE)

        return [name for name in self._shared if name in self.used or is_steady(name)]

    @cached_property
    def _shared(self) -> list[str]:
        return [each.name for each in self.old if each.name in self.new and self.new[each.name].kind is each.kind]

    def _guesses(self) -> Iterator[Indices]:
        """For rows in which some cell has changed."""
        for names in (self.steady, [name for name in self._shared if name in self.used]):
            if 0 < len(names) < len(self._shared):
                yield places(Fingerprints(self.old, names).signatures, Fingerprints(self.new, names).signatures)
        if len(self.old) == len(self.new):
            yield np.arange(len(self.old))

    def _where_alike(self, guess: Indices) -> Indices:
        rows = np.flatnonzero(guess != GONE)
        agreeing, spoilt = np.zeros(len(rows), int), np.zeros(len(rows), bool)
        for name in self._shared:
            checkpoint("Matching rows")
            same = _cells(self.old[name], rows) == _cells(self.new[name], guess[rows])
            agreeing += same
            spoilt |= ~same & (name in self.used)
        guess[rows[spoilt | (2 * agreeing <= len(self.old.columns))]] = GONE
        return guess


def is_same_table(first: Dataset, second: Dataset) -> bool:
    return first.names == second.names and all(
        (one.kind, one.levels, one.unreadable) == (other.kind, other.levels, other.unreadable)
        and np.array_equal(one.values, other.values, equal_nan=True)
        for one, other in zip(first, second, strict=True)
    )


def places(wanted: Hashes, distinct: Hashes) -> Indices:
    """Where in `distinct` each of `wanted` is, or GONE."""
    order = np.argsort(distinct)
    found = order[np.searchsorted(distinct[order], wanted) % len(order)]
    return np.where(distinct[found] == wanted, found, GONE)


def _fill(moves: Indices, guess: Indices) -> Mask:
    """Take the guess for each row that has no place yet, if that place is free. Returns which rows those are."""
    filled: Mask = (moves == GONE) & (guess != GONE) & ~np.isin(guess, moves)
    moves[filled] = guess[filled]
    return filled


def _by_neighbours(before: Hashes, now: Hashes) -> Indices:
    """Twins are told apart by the rows around them, unless those are twins too."""
    old, new = (_signatures(_mixed(_mixed(np.roll(each, 1), each), np.roll(each, -1))) for each in (before, now))
    return np.where((before == np.roll(before, 1)) | (before == np.roll(before, -1)), GONE, places(old, new))


def _by_rank(before: Hashes, now: Hashes) -> Indices:
    """The first twin is the first twin still. If there are fewer of them, there is no telling which went."""
    (old_twins, old_ranks), (new_twins, new_ranks) = _twins(before), _twins(now)
    found = places(_mixed(before, old_ranks), _mixed(now, new_ranks))
    return np.where(new_twins[found] >= old_twins, found, GONE)


def _signatures(hashes: Hashes) -> Hashes:
    twins, ranks = _twins(hashes)
    return _mixed(_mixed(hashes, twins), ranks)


def _twins(hashes: Hashes) -> tuple[Hashes, Hashes]:
    """For each row, how many have its hash, and how many of those come before it."""
    from pandas import Series

    checkpoint("Matching rows")
    groups = Series(hashes).groupby(hashes, sort=False)
    return np.asarray(groups.transform("size"), np.uint64), np.asarray(groups.cumcount(), np.uint64)


def _among(hashes: Hashes, others: Hashes) -> Mask:
    from pandas import Series

    return np.asarray(Series(hashes).isin(others), bool)


def _mixed(first: Hashes, second: Hashes) -> Hashes:
    from pandas.util import hash_array

    return np.asarray(hash_array(first) + second)


def _cells(column: Column, rows: Indices | slice = slice(None)) -> Hashes:
    from pandas.util import hash_array

    if column.kind is Kind.CATEGORY:
        return np.asarray(hash_array(np.array([*column.levels, ""], object))[column.values[rows]])
    return np.asarray(hash_array(np.nan_to_num(column.values[rows], nan=np.inf)))
