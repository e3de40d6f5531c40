"""Parquet files."""

from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from mvlr_engine.dataset import SECONDS_PER_DAY, Column, Kind
from mvlr_engine.reading.arrow import doubles, text_cells
from mvlr_engine.reading.background import READING
from mvlr_engine.reading.cells import CellGridBuilder, Cells, as_text, plain_numbers
from mvlr_engine.reading.limits import check_size, no_data, refusing_damage
from mvlr_engine.reading.named_columns import declared_category, reading_from_columns
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.reading.typing.names import distinct_names
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.notes import Note, listed
from mvlr_engine.support.progress import checkpoint

BATCH_CELLS = 500_000
DAYS_OF_YEARS = (-354_285, 376_200)  # the years 1000 to 2999


def read_parquet(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    with refusing_damage("Parquet file"):
        source = ParquetFile(file, pre_buffer=False, buffer_size=1 << 18)
        fields, rows = list(source.schema_arrow), source.metadata.num_rows
        check_size(rows, len(fields))
        flat = [at for at, field in enumerate(fields) if not pa.types.is_nested(field.type)]
        builder, done = CellGridBuilder(rows), 0
        for batch in source.iter_batches(min(BATCH_CELLS // max(len(fields), 1), 50_000), use_threads=False):
            checkpoint(READING, done / max(rows, 1))
            builder.add(np.zeros(len(batch), np.int32), {at: _cells(batch.column(at)) for at in flat})
            done += len(batch)
    if not done:
        raise no_data("The file")
    names, notes = distinct_names([fields[at].name for at in flat], flat)
    if nested := [f"“{field.name}”" for field in fields if pa.types.is_nested(field.type)]:
        notes.append(Note(f"Columns that hold lists or records were left out: {listed(nested)}."))
    columns: list[Column | Tally] = []
    for column, (at, cells) in zip(names, builder.grid().columns.items(), strict=True):
        checkpoint(READING, 1)
        if _is_date(fields[at].type):
            cells.values[(cells.values < DAYS_OF_YEARS[0]) | (cells.values >= DAYS_OF_YEARS[1])] = np.nan
            columns.append(Column(column, Kind.DATE, cells.values))
        else:
            tally = Tally.of(column, cells)
            columns.append(declared_category(tally, settings) if pa.types.is_dictionary(fields[at].type) else tally)
    return reading_from_columns(columns, done, notes, settings, name, "Parquet file")


def _is_date(kind: Any) -> bool:
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def _cells(array: Any) -> Cells:
    kind = array.type
    if _is_date(kind):
        if getattr(kind, "tz", None):
            import pyarrow.compute

            array = pyarrow.compute.local_timestamp(array)
        milliseconds = array.cast(pa.timestamp("ms"), safe=False).cast(pa.int64()).cast(pa.float64(), safe=False)
        return Cells(doubles(milliseconds) / (1000 * SECONDS_PER_DAY))
    if pa.types.is_decimal(kind):
        array = array.cast(pa.string())  # which is then parsed to the nearest double
    elif not (pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_null(kind)):
        return text_cells(
            (array.dictionary_decode() if pa.types.is_dictionary(kind) else array).dictionary_encode(), as_text
        )
    return Cells(plain_numbers(doubles(array.cast(pa.float64(), safe=False))))
