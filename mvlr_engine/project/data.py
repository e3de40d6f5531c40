"""The large part of a project: the data as read."""

import io
import json
from dataclasses import asdict
from typing import IO, Any

import numpy as np

from mvlr_engine.dataset import NO_LEVEL, Column, Dataset, Kind
from mvlr_engine.project.values import encoded, tuples
from mvlr_engine.reading import ImportSettings, Reading
from mvlr_engine.support.blocks import row_blocks
from mvlr_engine.support.notes import Note
from mvlr_engine.support.progress import checkpoint

MOST_CELLS = 1_000_000_000
LEVELS_IN_A_LINE = 1000


def reading_json(reading: Reading) -> dict[str, Any]:
    return {
        "name": reading.data.name,
        "summary": reading.summary,
        "sheets": reading.sheets,
        "found": reading.found.to_json(),
        "notes": [asdict(note) for note in reading.data.notes],
        "columns": list(map(_column_json, reading.data)),
    }


def _column_json(column: Column) -> dict[str, Any]:
    stated = {"description": column.description, "value_labels": [*column.value_labels.items()], "order": column.order}
    plain = {"name": column.name, "kind": column.kind, "unreadable": dict(column.unreadable)}
    return plain | {key: value for key, value in stated.items() if value}


def write_cells(data: Dataset, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrays = {"row": data.row_numbers.astype(np.int64)} | {str(i): column.values for i, column in enumerate(data)}
    table = pa.table(arrays)
    # Doubles hardly compress, and trying takes most of the time.
    packing = {key: "none" if values.dtype.kind == "f" else "zstd" for key, values in arrays.items()}
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    with pq.ParquetWriter(stream, table.schema, compression=packing, **options) as writer:
        for span in row_blocks(len(data), len(arrays) // 8):
            checkpoint("Saving", span.start / len(data))
            writer.write_table(table[span])


def write_levels(data: Dataset, stream: IO[bytes]) -> None:
    """A few at a time, since free text can run to gigabytes, and one call of `json` holds up every thread."""
    for place, column in enumerate(data):
        for start in range(0, len(column.levels), LEVELS_IN_A_LINE):
            checkpoint("Saving", start / len(column.levels))
            stream.write(encoded([place, column.levels[start : start + LEVELS_IN_A_LINE]]) + b"\n")


def read_levels(stream: IO[bytes]) -> dict[int, list[str]]:
    """By the place of their column."""
    levels: dict[int, list[str]] = {}
    for line in io.BufferedReader(stream):  # type: ignore[type-var]
        checkpoint("Opening")
        place, some = json.loads(line)
        levels.setdefault(place, []).extend(some)
    return levels


def read_reading(saved: dict[str, Any], levels: dict[int, list[str]], stream: IO[bytes]) -> Reading:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(stream, page_checksum_verification=True)
    rows = file.metadata.num_rows
    if rows * len(saved["columns"]) > MOST_CELLS:
        raise ValueError("its table is too large")
    arrays: dict[str, Any] = {"row": np.empty(rows, np.int64)}
    for i, column in enumerate(saved["columns"]):
        arrays[str(i)] = np.empty(rows, np.int32 if column["kind"] == Kind.CATEGORY else np.float64)
    filled = 0
    for group in range(file.num_row_groups):
        checkpoint("Opening", filled / rows)
        table = file.read_row_group(group)
        for key, array in arrays.items():
            array[filled : filled + len(table)] = table[key].to_numpy()
        filled += len(table)
    if filled != rows:
        raise ValueError("rows are missing")
    columns = tuple(_column(each, arrays[str(i)], levels.get(i, [])) for i, each in enumerate(saved["columns"]))
    notes = tuple(Note(**{key: tuples(value) for key, value in note.items()}) for note in saved["notes"])
    data = Dataset(columns, arrays["row"], saved["name"], notes)
    return Reading(data, ImportSettings.from_json(saved["found"]), tuple(saved["sheets"]), saved["summary"])


def _column(saved: dict[str, Any], values: Any, levels: list[str]) -> Column:
    kind = Kind(saved["kind"])
    if kind is Kind.CATEGORY and not NO_LEVEL <= values.min() <= values.max() < len(levels):
        raise ValueError("a category has an unknown level")
    unreadable = {int(row): text for row, text in saved["unreadable"].items()}
    labels = {float(number): str(label) for number, label in saved.get("value_labels", ())}
    description, order = str(saved.get("description", "")), tuple(saved.get("order", ()))
    return Column(saved["name"], kind, values, tuple(levels), unreadable, None, description, labels, order)
