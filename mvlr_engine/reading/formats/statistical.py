"""SPSS, Stata and SAS files. What they say of their columns is believed."""

import io
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import pyreadstat

from mvlr_engine.dataset import Column, Kind
from mvlr_engine.reading.background import in_background, steps
from mvlr_engine.reading.cells import CellGridBuilder, Cells, cells_from, plain_numbers
from mvlr_engine.reading.limits import MOST_STATISTICAL_CELLS, check_size, check_text, damaged, refusing_damage
from mvlr_engine.reading.named_columns import declared_category, declared_dates, reading_from_columns
from mvlr_engine.reading.settings import CATEGORY, ImportSettings, Reading, codes_key
from mvlr_engine.reading.typing.conventions import Attempt
from mvlr_engine.reading.typing.date_formats import as_days, as_seconds
from mvlr_engine.reading.typing.kinds import value_column
from mvlr_engine.reading.typing.labels import labelled
from mvlr_engine.reading.typing.names import distinct_names
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.notes import Note

PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
TRIAL_ROWS = 50


class _Yielding(io.RawIOBase):
    """pyreadstat never lets another thread run, except while it is in Python code such as this."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        file.seek(0)

    def read(self, size: int = -1) -> bytes:
        return self._file.read(size)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()


def read_statistical(file: BinaryIO, settings: ImportSettings, name: str, form: str) -> Reading:
    reader, what = getattr(pyreadstat, f"read_{form}"), f"{PROGRAMS[form]} file"
    # It converts only some date formats, and wraps durations at 24 hours.
    options: dict[str, Any] = {"output_format": "dict", "disable_datetime_conversion": True}
    options |= {} if form == "por" else {"encoding": settings.encoding}

    def read(**more: Any) -> Any:
        return in_background(lambda: reader(_Yielding(file), **options, **more))

    with refusing_damage(what):
        about, trial = read(metadataonly=True)[1], read(row_limit=TRIAL_ROWS)[0]
        check_size(about.number_rows or 0, about.number_columns, MOST_STATISTICAL_CELLS)
        text = sum(len(cell) for cells in trial.values() for cell in cells if isinstance(cell, str))
        check_text(text * (about.number_rows or 0) / TRIAL_ROWS, file.seek(0, io.SEEK_END))
        values, about = read()
    if any(len(cells) != about.number_rows for cells in values.values()):
        raise damaged(what)
    variables = list(values) if about.number_rows else []
    names, notes = distinct_names([str(variable or "") for variable in variables], range(len(variables)))
    columns = [
        _column(column, values.pop(variable), about, variable, PROGRAMS[form], settings, notes)
        for column, variable in zip(names, variables, strict=True)
    ]
    reading = reading_from_columns(columns, about.number_rows, notes, settings, name, what)
    labels = map(about.column_names_to_labels.get, variables)
    described = (each.described(label) for each, label in zip(reading.data, labels, strict=True))
    return replace(reading, data=replace(reading.data, columns=tuple(described)))


def _column(
    name: str, cells: list[Any], about: Any, variable: str, program: str, settings: ImportSettings, notes: list[Note]
) -> Column | Tally:
    stored, form = about.readstat_variable_types[variable], about.original_variable_types.get(variable) or ""
    labels = {code: label for code, label in about.variable_value_labels.get(variable, {}).items() if label}
    if codes_key(name) in settings.keep:
        labels = {}
    if stored == "string":
        return _texts(name, cells, labels, settings, notes)
    values = plain_numbers(np.concatenate([np.array(step, np.float64) for step in steps(cells, 50_000)]))
    if stored == "float":
        from mvlr_engine.reading.arrow import widened

        values = widened(values)
    if (seconds := as_seconds(values, program, form)) is not None:
        notes.append(Note(f"The times in “{name}” were read as seconds.", name))
        return Column(name, Kind.NUMBER, seconds, description="seconds")
    if (days := as_days(values, program, form)) is not None:
        return declared_dates(name, days, notes)
    tally, nominal = Tally.of(name, Cells(values)), about.variable_measure.get(variable) == "nominal"
    if not (labels or nominal) or codes_key(name) in settings.keep:
        return tally
    column, remarks = value_column(tally, Kind.NUMBER, Attempt(np.full(len(tally.texts), np.nan)), settings)
    numbered = {float(code): label for code, label in labels.items() if not isinstance(code, str)}
    column, more = labelled(column, numbered, nominal or CATEGORY + name in settings.keep, settings)
    notes += remarks + more
    return column


def _texts(
    name: str, cells: list[Any], labels: dict[str, str], settings: ImportSettings, notes: list[Note]
) -> Column | Tally:
    builder = CellGridBuilder(len(cells))
    for step in steps(cells, 20_000):
        builder.add(np.zeros(len(step), np.int32), {0: cells_from(step)})
    tally, key = Tally.of(name, builder.grid().columns[0]), f"labels:{name}"
    if not labels or key in settings.keep:
        return tally
    notes.append(Note(f"The codes in “{name}” were replaced by their labels.", name, put_back=key))
    codes = declared_category(tally, settings)
    levels = tuple(labels.get(code, code) for code in codes.levels)
    return replace(codes, levels=levels).ordered(levels)
