"""CSV that Excel opens correctly: UTF-8 with its mark, and semicolons where the decimal mark is a comma."""

from codecs import BOM_UTF8
from collections.abc import Callable
from typing import BinaryIO

from mvlr_engine.dataset import number_text
from mvlr_engine.export.writers import bulk
from mvlr_engine.formatting import Style
from mvlr_engine.results.table import Field, Table
from mvlr_engine.support.text import inert, quoted, writable


def write_csv(
    table: Table, stream: BinaryIO, decimal_comma: bool = False, for_programs: bool = False, mark: bytes = BOM_UTF8
) -> None:
    """People get the headings and names that the window shows; programs get keys and codes, which never change."""
    fields, delimiter = table.fields if for_programs else table.shown_fields, ";" if decimal_comma else ","
    headings = delimiter.join(_text(field.key if for_programs else field.label) for field in fields)
    stream.write(mark + f"{headings}\r\n".encode())
    columns = [_column(field, decimal_comma, for_programs) for field in fields]
    ends = [delimiter] * (len(fields) - 1) + ["\r\n"]

    def lines(span: slice) -> bulk.Strings:
        cells = (bulk.filled(column(span)) for column in columns)
        return bulk.joined(*(piece for pair in zip(cells, ends, strict=True) for piece in pair))

    bulk.write_rows(stream, range(len(table)), len(fields), lines, f"Writing {table.title}")


def _column(field: Field, decimal_comma: bool, for_programs: bool) -> Callable[[slice], bulk.Strings]:
    def spell(cell: str | float | None) -> str:
        if isinstance(cell, float):
            return number_text(cell).replace(".", "," if decimal_comma else ".")
        return "" if cell is None else _text(cell if for_programs else field.names.get(cell, cell))

    if field.style is Style.TEXT:
        return lambda span: bulk.spelled(field.values[span], spell)
    if field.style is Style.DATE:
        unit = bulk.date_unit(field.values)
        return lambda span: bulk.dates(field.values[span], unit)
    return lambda span: bulk.digits(field.values[span], decimal_comma)


def _text(text: str) -> str:
    """Both delimiters are quoted, since a spreadsheet splits on the one that its own locale uses."""
    text = inert(writable(text))
    return quoted(text) if any(mark in text for mark in ',;"\t\r\n') else text
