"""SPSS and Stata files."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import pyreadstat

from mvlr_engine.dataset import Column
from mvlr_engine.reading.background import in_background, steps
from mvlr_engine.reading.cells import CellGridBuilder, as_text, cells_from
from mvlr_engine.reading.limits import MOST_STATISTICAL_CELLS, check_size, check_text, damaged, no_data, refusing_damage
from mvlr_engine.reading.named_columns import declared_category, reading_from_columns
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.reading.typing.names import distinct_names
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.notes import Note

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
    program = "SPSS" if form == "sav" else "Stata"
    reader = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta

    def read(**options: Any) -> Any:
        return in_background(
            lambda: reader(_Yielding(file), output_format="dict", encoding=settings.encoding, **options)
        )

    with refusing_damage(f"{program} file"):
        about = read(metadataonly=True)[1]
        trial = read(row_limit=TRIAL_ROWS)[0]
        check_size(about.number_rows or 0, about.number_columns, MOST_STATISTICAL_CELLS)
        text = sum(len(cell) for cells in trial.values() for cell in cells if isinstance(cell, str))
        check_text(text * (about.number_rows or 0) / TRIAL_ROWS, file.seek(0, io.SEEK_END))
        values, about = read()
    if any(len(cells) != about.number_rows for cells in values.values()):
        raise damaged(f"{program} file")
    if not about.number_rows:
        raise no_data("The file")
    given = list(values)
    names, notes = distinct_names([str(variable or "") for variable in given], range(len(given)))
    columns: list[Column | Tally] = []
    for column, variable in zip(names, given, strict=True):
        builder = CellGridBuilder(about.number_rows)
        for step in steps(values.pop(variable), 20_000):
            builder.add(np.zeros(len(step), np.int32), {0: cells_from(step)})
        tally = Tally.of(column, builder.grid().columns[0])
        columns.append(_labelled(tally, about.variable_value_labels.get(variable), settings, notes))
    reading = reading_from_columns(columns, about.number_rows, notes, settings, name, f"{program} file")
    return replace(reading, found=replace(reading.found, encoding=settings.encoding))


def _labelled(
    tally: Tally, labels: Mapping[Any, str] | None, settings: ImportSettings, notes: list[Note]
) -> Column | Tally:
    """Codes become their labels if every one has a label of its own; a few labels on a scale leave it numbers."""
    if not labels:
        return tally
    by_text = {as_text(code): label for code, label in labels.items() if label}
    codes = tally.as_texts()
    used = [codes.texts[code] for code in np.flatnonzero(codes.counts()).tolist()]
    used = [text for text in used if text and text not in settings.missing_codes]
    key = f"labels:{tally.name}"
    if not used or len({by_text.get(text) for text in used} - {None}) < len(used) or key in settings.keep:
        return tally
    notes.append(Note(f"The codes in “{tally.name}” were replaced by their labels.", tally.name, put_back=key))
    texts = ["" if text in settings.missing_codes else by_text.get(text, "") for text in codes.texts]
    return declared_category(Tally(tally.name, texts, codes.codes), settings)
