"""Parquet files."""

import io
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from mvlr_engine.dataset import SECONDS_PER_DAY, Column
from mvlr_engine.reading.arrow import doubles, text_cells, widened
from mvlr_engine.reading.background import READING
from mvlr_engine.reading.cells import CellGridBuilder, Cells, plain_numbers
from mvlr_engine.reading.limits import check_size, check_text, no_data, refusing_damage
from mvlr_engine.reading.named_columns import declared_category, declared_dates, reading_from_columns
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.reading.typing.names import distinct_names
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.notes import Note, listed
from mvlr_engine.support.progress import checkpoint

BATCH_CELLS = 500_000


def read_parquet(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    with refusing_damage("Parquet file"):
        source = ParquetFile(file)
        fields, about = list(source.schema_arrow), source.metadata
        check_size(about.num_rows, len(fields))
        flat = [at for at, field in enumerate(fields) if _is_usable(field.type)]
        texts = _texts_stored_once(about, file.seek(0, io.SEEK_END))
        source = ParquetFile(
            file, read_dictionary=texts, pre_buffer=False, buffer_size=1 << 18, coerce_int96_timestamp_unit="ms"
        )
        builder, done = CellGridBuilder(about.num_rows), 0
        size = min(BATCH_CELLS // max(len(fields), 1), 50_000)
        for batch in source.iter_batches(size, use_threads=False):
            checkpoint(READING, done / max(about.num_rows, 1))
            builder.add(np.zeros(len(batch), np.int32), {at: _cells(batch.column(at)) for at in flat})
            done += len(batch)
    if not done:
        raise no_data("The file")
    names, notes = distinct_names([fields[at].name for at in flat], flat)
    if others := [f"“{field.name}”" for field in fields if not _is_usable(field.type)]:
        notes.append(Note(f"Columns that hold lists, records or other objects were left out: {listed(others)}."))
    columns: list[Column | Tally] = []
    for column, (at, cells) in zip(names, builder.grid().columns.items(), strict=True):
        checkpoint(READING, 1)
        kind, tally = fields[at].type, Tally.of(column, cells)
        if _is_date(kind):
            columns.append(declared_dates(column, cells.values, notes))
        else:
            columns.append(declared_category(tally, settings, kind.ordered) if pa.types.is_dictionary(kind) else tally)
    return reading_from_columns(columns, done, notes, settings, name, "Parquet file")


def _texts_stored_once(about: Any, file_size: int) -> list[str]:
    """The columns to be read as dictionaries, so that a long text is not copied to every row that has it."""
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    check_text(max((chunk.total_uncompressed_size for chunk in texts), default=0), file_size)
    others = {
        chunk.path_in_schema for chunk in texts if not chunk.has_dictionary_page or "DELTA" in str(chunk.encodings)
    }
    return list({chunk.path_in_schema for chunk in texts} - others)


def _is_usable(kind: Any) -> bool:
    return not (pa.types.is_nested(kind) or pa.types.is_interval(kind) or isinstance(kind, pa.BaseExtensionType))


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
    if pa.types.is_dictionary(kind) and len(array.dictionary) > len(array) and not kind.ordered:
        used = array.indices.dictionary_encode()  # the dictionary has the texts of earlier batches too
        array = pa.DictionaryArray.from_arrays(used.indices, array.dictionary.take(used.dictionary))
    if pa.types.is_float32(kind):
        return Cells(plain_numbers(widened(array)))
    if pa.types.is_decimal(kind):
        array = array.cast(pa.string())  # which is then parsed to the nearest double
    elif not (pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_null(kind)):
        return text_cells(array)
    return Cells(plain_numbers(doubles(array.cast(pa.float64(), safe=False))))
