"""A report as one HTML file, with no script and nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape

from mvlr_engine.export.report.contents import Heading, Part, Report
from mvlr_engine.export.report.printed_table import (
    PAGE_WIDTH,
    Grid,
    GridColumn,
    page_parts,
    rows_of,
    shrinkage,
    spanners,
)
from mvlr_engine.support.progress import checkpoint

STYLE = """
body { font-family: "Times New Roman", "Liberation Serif", serif; color: #111; background: #fff; }
h1 { font-size: 1.6em; } h2 { font-size: 1.25em; margin-top: 1.8em; }
main { max-width: 52em; margin: 2em auto; padding: 0 1em; line-height: 1.4; overflow-wrap: break-word; }
table { border-collapse: collapse; border-top: 1px solid; border-bottom: 1px solid; margin: .5em 0; }
table { font-size: .9em; font-variant-numeric: tabular-nums; }
th { border-bottom: 1px solid; font-weight: normal; vertical-align: bottom; }
th, td { padding: .15em .5em; } td { vertical-align: top; } tr { break-inside: avoid; }
td[align="right"] { white-space: pre; }
img { display: block; max-width: 100%; }
.caption { margin: 1.6em 0 .3em; } .lead { margin: .3em 0; } .note { font-size: .85em; margin: .3em 0; }
h2, .caption, .lead { break-after: avoid; }
"""


def render(report: Report) -> Iterator[str]:
    """A part at a time, since a report with many pictures runs to tens of megabytes."""
    title = escape(report.title)
    yield '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    yield f"<title>{title}</title><style>{STYLE}</style></head><body><main>\n"
    if report.whole:
        yield f"<h1>{title}</h1>\n"
    for done, part in enumerate(report.parts):
        checkpoint("Writing the report", done / len(report.parts))
        yield _part(part) + "\n"
    yield "</main></body></html>\n"


def _part(part: Part) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    if isinstance(part, Heading):
        opening = '<h2 style="break-before: page">' if part.starts_page else "<h2>"
        return f"{opening}{escape(part.text)}</h2>"
    label = f"<b>{part.label}</b><br>" if part.label else ""
    blocks = [f'<p class="caption">{label}<i>{escape(part.title)}</i></p>'] if label or part.title else []
    if part.lead:
        blocks.append(f'<p class="lead">{escape(part.lead)}</p>')
    if isinstance(part.body, bytes):
        blocks.append(f'<img alt="{escape(part.title)}" src="data:image/png;base64,{b64encode(part.body).decode()}">')
    else:
        blocks += map(_table, page_parts(part.body))
    if part.note:
        blocks.append(f'<p class="note"><i>Note.</i> {escape(part.note)}</p>')
    return "\n".join(blocks)


def _table(grid: Grid) -> str:
    scale = shrinkage(grid)
    upper = "".join(
        f'<th colspan="{len(columns)}" align="center">{escape(text)}</th>' if text else "<td></td>" * len(columns)
        for text, columns in spanners(grid)
    )
    headings = "".join(
        f'<th align="{_side(c)}" width="{c.width * scale / PAGE_WIDTH:.1%}">{_marked(c.heading, "i", c.italic)}</th>'
        for c in grid
    )
    rows = (
        "".join(f'<td align="{_side(column)}">{_marked(text, "b", bold)}</td>' for column, text, bold in row)
        for row in rows_of(grid)
    )
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    head = "".join(f"<tr>{row}</tr>" for row in (upper, headings) if row)
    return f'<table width="100%"><thead>{head}</thead><tbody>\n{body}</tbody></table>'


def _side(column: GridColumn) -> str:
    return "right" if column.numeric else "left"


def _marked(text: str, tag: str, marked: bool) -> str:
    return f"<{tag}>{escape(text)}</{tag}>" if marked else escape(text)
