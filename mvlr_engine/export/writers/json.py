"""Strict JSON: {"tables": {id: [{key: value}, …]}, "notes": […], "about": […]}. An undefined value is null."""

import json
from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from mvlr_engine.export.bundle import Bundle
from mvlr_engine.export.writers import bulk
from mvlr_engine.formatting import Style
from mvlr_engine.results.table import Field, Table

_dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def write_json(bundle: Bundle, stream: BinaryIO) -> None:
    def write(text: str) -> None:
        stream.write(text.encode(errors="replace"))

    write(f'{{"notes": {_dumps(list(bundle.notes))},\n"about": {_dumps(bundle.record)},\n"tables": {{')
    for place, table in enumerate(bundle.tables):
        write(f"{',' if place else ''}\n{_dumps(table.id)}: [")
        _write_rows(table, stream)
        write("\n]")
    write("\n}}\n")


def _write_rows(table: Table, stream: BinaryIO) -> None:
    keys = [f"{',' if place else '{'}{_dumps(field.key)}:" for place, field in enumerate(table.fields)]
    columns = [_column(field) for field in table.fields]

    def lines(span: slice) -> bulk.Strings:
        separators = bulk.picked(["\n", ",\n"], np.arange(span.start, span.stop).clip(0, 1))
        cells = (bulk.filled(column(span), "null") for column in columns)
        return bulk.joined(separators, *(piece for pair in zip(keys, cells, strict=True) for piece in pair), "}")

    bulk.write_rows(stream, range(len(table)), len(keys), lines, f"Writing {table.title}")


def _column(field: Field) -> Callable[[slice], bulk.Strings]:
    if field.style is Style.TEXT:
        return lambda span: bulk.spelled(field.values[span], _dumps)
    if field.style is Style.DATE:
        unit = bulk.date_unit(field.values)
        return lambda span: bulk.joined('"', bulk.dates(field.values[span], unit), '"')
    return lambda span: bulk.digits(field.values[span])
