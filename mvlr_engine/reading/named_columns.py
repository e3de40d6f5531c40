"""Assembling a dataset from columns that have names already, and so need no layout rules."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.dataset import Column, Dataset
from mvlr_engine.reading.limits import no_data
from mvlr_engine.reading.settings import DATE_ORDERS, DECIMAL_MARKS, ImportSettings, Reading
from mvlr_engine.reading.typing.kinds import type_columns
from mvlr_engine.reading.typing.levels import category
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.notes import Note


def declared_category(tally: Tally, settings: ImportSettings) -> Column:
    """A column that its source calls a category is one, with its levels as they are spelt."""
    tally = tally.as_texts()
    absent = np.array([text in settings.missing_codes for text in tally.texts], bool)
    return category(tally, absent, (), merge=False)[0]


def reading_from_columns(
    columns: Sequence[Column | Tally], rows: int, notes: list[Note], settings: ImportSettings, name: str, summary: str
) -> Reading:
    """Type the columns that are still tallies."""
    if not rows or not columns:
        raise no_data()
    tallies = [column for column in columns if isinstance(column, Tally)]
    found = settings
    if tallies:
        typed = type_columns(tallies, settings)
        ready = iter(typed.columns)
        columns, notes = (
            [next(ready) if isinstance(column, Tally) else column for column in columns],
            notes + typed.notes,
        )
        found = ImportSettings(
            decimal=typed.commonest(DECIMAL_MARKS),
            date_order=typed.commonest(DATE_ORDERS),
            missing_codes=settings.missing_codes,
            keep=settings.keep,
        )
    finished = tuple(column for column in columns if isinstance(column, Column))
    return Reading(Dataset(finished, np.arange(1, rows + 1, dtype=np.int32), name, tuple(notes)), found, (), summary)
