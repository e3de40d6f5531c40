"""The decimal mark and the date order: one for each column, settled by its own cells or else by the file's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mvlr_engine.dataset import date_text, number_text
from mvlr_engine.reading.background import CHECKING
from mvlr_engine.reading.settings import DATE_ORDERS, DECIMAL_MARKS, ImportSettings
from mvlr_engine.reading.typing.dates import FIRST_SHORT_YEAR, ORDER_WORDS
from mvlr_engine.reading.typing.numbers import is_currency
from mvlr_engine.reading.typing.tally import Tally, quoted
from mvlr_engine.support.arrays import Floats, Mask
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Note, counted
from mvlr_engine.support.progress import checkpoint


@dataclass
class Attempt:
    """A column's texts read as numbers or as dates."""

    values: Floats
    """For each text; NaN where it cannot be read."""
    notes: list[Note] = field(default_factory=list)
    convention: str | None = None
    """The decimal mark or date order, if it mattered."""


class Conventions:
    def __init__(self, tallies: Sequence[Tally], settings: ImportSettings, parsed_with: str | None = None) -> None:
        self.settings = settings
        self.guessed: set[str] = set()
        self._tallies = tallies
        self._parsed_with = parsed_with
        self._marks = Counter(filter(None, map(self._own_mark, tallies)))
        self._orders: Counter[str] | None = None

    @property
    def settled_mark(self) -> str | None:
        return self.settings.decimal or max(self._marks, key=self._marks.__getitem__, default=None)

    @cached
    def _own_mark(self, tally: Tally) -> str | None:
        checkpoint(CHECKING)
        readable = ~np.isnan(tally.numbers()[0])
        if 2 * (tally.count(readable[:, 0] | readable[:, 1]) + tally.parsed_count) < tally.count(~tally.markers()):
            return None
        point, comma = (tally.count(column) for column in readable.T)
        if self._parsed_with and tally.values is not None and readable.any():
            # Numbers that were parsed in bulk have their say as well.
            sample = tally.values[:: len(tally.values) // 10_000 + 1]
            sample = sample[np.isfinite(sample)]
            fractions = int(np.count_nonzero(sample % 1)) * tally.parsed_count // max(len(sample), 1)
            point, comma = (point + fractions, comma) if self._parsed_with == "." else (point, comma + fractions)
        return None if point == comma else "." if point > comma else ","

    def numbers(self, tally: Tally) -> Attempt:
        both, units = tally.numbers()
        own = self.settings.decimal or self._own_mark(tally)
        mark = own or self.settled_mark or ("," if self.settings.delimiter == ";" else ".")
        attempt = Attempt(both[:, DECIMAL_MARKS.index(mark)].copy())
        differing = (both[:, 0] != both[:, 1]) & ~np.isnan(attempt.values)
        if differing.any():
            attempt.convention = mark
            if not own and len(self._marks) != 1:
                self.guessed.add("decimal")
                code = int(differing.argmax())
                text = (
                    f"Nothing in “{tally.name}” settles its decimal mark: {quoted(tally.texts[code])} was read as "
                    f"{number_text(attempt.values[code])}. If that is wrong, choose the mark in the import settings."
                )
                attempt.notes.append(tally.note(text, differing))
        if any(units):
            _apply_units(tally, units, attempt)
        return attempt

    def dates(self, tally: Tally) -> Attempt:
        table = tally.dates()
        possible = _possible_orders(tally)
        order = self.settings.date_order or (possible[0] if len(possible) == 1 else self._likeliest(possible))
        attempt = Attempt(table[:, DATE_ORDERS.index(order)].copy())
        if (table[:, 4] == 1).any():
            attempt.convention = order
        others = table[:, [DATE_ORDERS.index(other) for other in possible]]
        differing = (others != attempt.values[:, None]).any(1) & ~np.isnan(attempt.values)
        if differing.any() and not self.settings.date_order:
            self.guessed.add("date_order")
            code = int(differing.argmax())
            text = (
                f"No date in “{tally.name}” settles the order of day and month, so they were read "
                f"{ORDER_WORDS[order]}: {quoted(tally.texts[code])} as {date_text(attempt.values[code])}. "
                "If that is wrong, choose the date order in the import settings."
            )
            attempt.notes.append(tally.note(text, differing))
        if (short := table[:, 3] == 1).any():
            text = f"Two-digit years in “{tally.name}” were taken as {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}."
            attempt.notes.append(tally.note(text, short))
        return attempt

    def _likeliest(self, possible: list[str]) -> str:
        if self._orders is None:
            self._orders = Counter(orders[0] for orders in map(_possible_orders, self._tallies) if len(orders) == 1)
        return max(possible, key=self._orders.__getitem__)


def _possible_orders(tally: Tally) -> list[str]:
    """The orders that read the most cells."""
    readable = [tally.count(~np.isnan(column)) for column in tally.dates()[:, :3].T]
    return [order for order, count in zip(DATE_ORDERS, readable, strict=True) if count == max(readable)]


def _apply_units(tally: Tally, units: np.ndarray, attempt: Attempt) -> None:
    """Accept the unit that most cells have. A number in any other unit is not on the same scale."""
    readable = ~np.isnan(attempt.values)
    counts: Counter[str] = Counter({"": tally.parsed_count})
    for unit, count in zip(units[readable], tally.counts()[readable].tolist(), strict=True):
        counts[unit] += count
    total = counts.total()
    del counts[""]
    if not counts:
        return
    [(usual, count)] = counts.most_common(1)
    accepted = usual if 2 * count > total or (is_currency(usual) and len(counts) == 1) else ""
    attempt.values[(units != accepted) & (units != "")] = np.nan
    having: Mask = readable & (units == accepted)
    if accepted == "%":
        # Among percentages, a bare 12 could be 12% or 1200%.
        attempt.values[(units == "") & (attempt.values != 0)] = np.nan
        attempt.notes.append(tally.note(f"Percentages in “{tally.name}” were read as fractions: 50% is 0.5.", having))
    elif accepted and not is_currency(accepted):
        text = f"In “{tally.name}”, the unit {quoted(accepted)} was left off {counted(count, 'number')}."
        attempt.notes.append(tally.note(text, having))
