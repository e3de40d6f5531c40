"""From a file, pasted cells or a data frame to a Dataset."""

import io
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mvlr_engine.dataset import Column, Dataset, Kind
from mvlr_engine.notes import Refusal
from mvlr_engine.reading.settings import AUTOMATIC, ImportSettings, Reading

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

FILE_PATTERNS = ("*.csv", "*.tsv", "*.txt", "*.xlsx")


def load(path: Path, settings: ImportSettings = AUTOMATIC) -> Reading:
    import pandas as pd

    try:
        frame = (
            pd.read_excel(path, settings.sheet or 0, engine="calamine")
            if path.suffix == ".xlsx"
            else pd.read_csv(path, float_precision="round_trip", keep_default_na=False, na_values=["", "NA"])
        )
    except (OSError, ValueError) as error:
        raise Refusal(f"The file cannot be read: {error}") from error
    return Reading(from_frame(frame, path.name, 2), settings, (), path.suffix[1:].upper())


def load_text(text: str, settings: ImportSettings = AUTOMATIC) -> Reading:
    import pandas as pd

    return Reading(
        from_frame(pd.read_csv(io.StringIO(text), sep=None, engine="python"), "Pasted cells", 2),
        settings,
        (),
        "Pasted cells",
    )


def read(source: "str | PathLike[str] | DataFrame", sheet: str | None = None, **settings: Any) -> Dataset:
    if isinstance(source, str | PathLike):
        return load(Path(source), ImportSettings.from_json({"sheet": sheet, **settings})).data
    return from_frame(source)


def from_frame(frame: "DataFrame", name: str = "data", first_row: int = 1) -> Dataset:
    columns = []
    for label, series in frame.items():
        if series.dtype.kind in "fiu":
            columns.append(Column(str(label), Kind.NUMBER, series.to_numpy(float, na_value=np.nan)))
        else:
            codes, levels = series.factorize(sort=True)
            columns.append(Column(str(label), Kind.CATEGORY, codes.astype(np.int32), tuple(map(str, levels))))
    return Dataset(tuple(columns), np.arange(len(frame)) + first_row, name)


def convert(column: Column, kind: Kind) -> Column:
    if kind is Kind.CATEGORY:
        return column.as_category()
    if kind is column.kind:
        return column
    return Column(column.name, kind, np.array([parse_cell(column.text(i), kind) for i in range(len(column.values))]))


def parse_cell(text: str, kind: Kind) -> float:
    try:
        return float(text.strip() or "nan") if kind is Kind.NUMBER else float(np.datetime64(text, "D").astype(float))
    except ValueError:
        raise Refusal(f"“{text}” is not a {kind}.") from None
