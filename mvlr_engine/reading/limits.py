"""How much can be read, and the refusals for what cannot."""

from collections.abc import Iterator
from contextlib import contextmanager

from mvlr_engine.support.notes import Refusal

MOST_ROWS = 50_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 600_000_000
MOST_SHEET_CELLS = 100_000_000
MOST_STATISTICAL_CELLS = 50_000_000
MOST_LINE_BYTES = 1 << 22
ROWS_SHOWN = 300
CELLS_SHOWN = 5_000


def check_size(rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    for count, most, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, most_cells, "cells"),
    ):
        if count > most:
            raise Refusal(f"The table is too large: it has {count:,} {noun} or more, and the limit is {most:,}.")


class NoData(Refusal):
    """Nothing to read here, though another sheet may have something."""


def no_data(place: str = "The table") -> NoData:
    return NoData(f"{place} is empty: it has no data rows.")


def too_spread_out() -> Refusal:
    return Refusal(
        "A sheet of the workbook is too large, perhaps because of a stray cell far from the table. "
        "Save the table as xlsx or CSV."
    )


def damaged(what: str) -> Refusal:
    return Refusal(f"The {what} is damaged or incomplete. Save it again from the program that made it.")


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Turn a library's failure to decode a file into a refusal."""
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except BaseException as error:
        # A panic in a library written in Rust is not an Exception.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise damaged(what) from error
        raise
