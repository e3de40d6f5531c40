"""Cells for the clipboard: HTML for word processors and spreadsheets, and tab-separated text for everything else."""

import math
from collections.abc import Sequence
from html import escape

from mvlr_engine.dataset import number_text
from mvlr_engine.formatting import MINUS, Style
from mvlr_engine.results.table import Field, Table
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint
from mvlr_engine.support.text import inert, one_line, quoted

MOST_CELLS = 200_000
RULE = "1px solid #000"
# Excel reads the x: attributes and the mso- style, and LibreOffice the sd attributes.
_PAGE = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="utf-8"><body>{}</body></html>'
_AS_TEXT = 'x:str sdnum="1033;0;@" style="mso-number-format:\'\\@\';{}"'


def clipboard_forms(
    table: Table, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None, decimal_comma: bool = False
) -> tuple[str, str]:
    """(HTML, text) of the cells under their headings. `columns` index the table's shown fields.

    A word processor gets each number as the window shows it; a spreadsheet gets every digit.
    """
    rows, shown = range(len(table)) if rows is None else rows, table.shown_fields
    fields = shown if columns is None else [shown[column] for column in columns]
    if (cells := len(rows) * len(fields)) > MOST_CELLS:
        raise Refusal(f"That is {cells:,} cells, and at most {MOST_CELLS:,} can be copied. Export the table instead.")
    ruled = _AS_TEXT.format(f"border-bottom:{RULE}")
    lines = [
        [
            _text(field.label, "th", f'align="{"left" if field.style is Style.TEXT else "right"}" {ruled}')
            for field in fields
        ]
    ]
    for done, row in enumerate(rows):
        checkpoint("Copying", done / len(rows))
        lines.append([_cell(field, row, "," if decimal_comma else ".") for field in fields])
    body = "".join(f"<tr>{''.join(html for html, _ in line)}</tr>\n" for line in lines)
    frame = f'cellpadding="3" style="border-collapse:collapse;border-top:{RULE};border-bottom:{RULE}"'
    text = "".join("\t".join(text for _, text in line) + "\n" for line in lines)
    return _PAGE.format(f"<table {frame}>\n{body}</table>"), text


def _cell(field: Field, row: int, point: str) -> tuple[str, str]:
    value, shown = field.values[row], field.text(row)
    if field.style is Style.DATE or not shown:
        return f"<td>{shown}</td>", shown
    if isinstance(value, str) or not math.isfinite(value):
        return _text(shown, "td", _AS_TEXT.format(""))
    # A program that knows neither attribute reads the visible text, so that has a plain hyphen and no grouping.
    exact, shown = number_text(value), escape(shown.replace(MINUS, "-").replace(",", "").replace(".", point))
    shown = f"<b>{shown}</b>" if field.bold is not None and field.bold[row] else shown
    return f'<td align="right" x:num="{exact}" sdval="{exact}" sdnum="1033;">{shown}</td>', exact.replace(".", point)


def _text(text: str, tag: str, attributes: str) -> tuple[str, str]:
    text = one_line(text)
    plain = inert(text)
    return f"<{tag} {attributes}>{escape(text)}</{tag}>", quoted(plain) if plain.startswith('"') else plain
