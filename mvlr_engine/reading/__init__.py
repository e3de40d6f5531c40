"""From a file, pasted cells or a data frame to a Dataset.

    formats/ → raw cells → layout/ → tables.py ─────┐
    formats/ → named columns → named_columns.py ────┴→ typing/ → Dataset

A sheet or a text file gives a CellGrid, in which the layout rules find the table. Other formats name their columns
themselves. The typing rules then make each column numbers, dates or levels.

Imports go one way: the formats use the two assemblers (tables.py, named_columns.py), those use layout/, that uses
typing/, and all use the other modules here. Each format is imported when first needed, for a quick start.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mvlr_engine.dataset import Column, Dataset, Kind
from mvlr_engine.reading.settings import AUTOMATIC, ImportSettings, Reading
from mvlr_engine.support.notes import Refusal

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "FILE_PATTERNS",
    "ImportSettings",
    "Reading",
    "convert",
    "from_frame",
    "load",
    "load_text",
    "parse_cell",
    "read",
]

FILE_PATTERNS = (
    *("*.csv", "*.tsv", "*.tab", "*.txt", "*.dat", "*.prn"),
    *("*.xlsx", "*.xlsm", "*.xls", "*.xlsb", "*.ods"),
    *("*.sav", "*.zsav", "*.por", "*.dta", "*.sas7bdat", "*.xpt", "*.parquet"),
)


def load(path: Path, settings: ImportSettings = AUTOMATIC) -> Reading:
    """Read a file, and say how it was read."""
    from mvlr_engine.reading.formats.recognition import read_file

    if path.is_dir():
        raise Refusal(f"“{path.name}” is a folder, not a file.")
    try:
        with _refusing_exhaustion(), path.open("rb") as file:
            reading = read_file(file, settings, path.name)
        return replace(reading, data=replace(reading.data, path=path.absolute()))
    except FileNotFoundError:
        raise Refusal(f"The file “{path}” does not exist.") from None
    except PermissionError:
        raise Refusal(f"“{path.name}” cannot be opened: another program has it, or you may not read it.") from None
    except OSError as error:
        raise Refusal(f"“{path.name}” cannot be read: {error.strerror or error}.") from error


def load_text(text: str, settings: ImportSettings = AUTOMATIC) -> Reading:
    """Read cells that were pasted from a spreadsheet or a page."""
    from mvlr_engine.reading.formats.text.delimited import read_text

    with _refusing_exhaustion():
        return read_text(io.BytesIO(text.encode(errors="replace")), settings, "Pasted cells", pasted=True)


def read(source: "str | PathLike[str] | DataFrame", sheet: str | None = None, **settings: Any) -> Dataset:
    """The table in a file or a data frame. The keywords are the fields of ImportSettings."""
    chosen = ImportSettings.from_json({"sheet": sheet, **settings}) if settings or sheet is not None else AUTOMATIC
    return load(Path(source), chosen).data if isinstance(source, str | PathLike) else from_frame(source, chosen)


def from_frame(frame: "DataFrame", settings: ImportSettings = AUTOMATIC) -> Dataset:
    """A frame's columns, without its index. Later changes to the frame do not reach the dataset."""
    from mvlr_engine.reading.formats.frames import frame_to_dataset

    return frame_to_dataset(frame, settings)


def convert(column: Column, kind: Kind) -> Column:
    """The same cells as another kind, by the rules that type a file's columns."""
    from mvlr_engine.reading.typing.editing import change_kind

    return change_kind(column, kind)


def parse_cell(text: str, kind: Kind) -> float:
    """The value of a number or date that the user has typed; NaN for a blank."""
    from mvlr_engine.reading.typing.editing import typed_value

    return typed_value(text, kind)


@contextmanager
def _refusing_exhaustion() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise Refusal("The table is too large for the memory that is free on this computer.") from None
