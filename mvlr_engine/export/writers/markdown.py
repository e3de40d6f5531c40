"""Markdown, with pipe tables."""

import re

from mvlr_engine.export.report.contents import Heading, Part, Report, table_report
from mvlr_engine.export.report.printed_table import rows_of
from mvlr_engine.results.table import Table

# Marks that act anywhere in a line; an underscore inside a word does not, nor "<" before a space.
_ACTIVE = re.compile(r"[\\`*\[\]|~&$#]|<(?!\s)|(?<![^\W_])_|_(?![^\W_])|^[>+=-](?=\s|$)|(?<=^\d)[.)](?=\s)")


def markdown(table: Table) -> str:
    return render(table_report(table))


def render(report: Report) -> str:
    title = [f"# {_escaped(report.title)}"] if report.whole else []
    return "\n\n".join([*title, *filter(None, (block for part in report.parts for block in _blocks(part)))]) + "\n"


def _blocks(part: Part) -> list[str]:
    if isinstance(part, str):
        return [_escaped(part)]
    if isinstance(part, Heading):
        return [f"## {_escaped(part.text)}"]
    if isinstance(part.body, bytes):
        return []
    rows = [
        [_escaped(column.full_heading) for column in part.body],
        ["--:" if column.numeric else ":--" for column in part.body],
        *([_marked(text, "**" * bold) for _, text, bold in row] for row in rows_of(part.body)),
    ]
    return [
        f"{_marked(part.label, '**')} {_marked(part.title, '*')}".strip(),
        _escaped(part.lead),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        part.note and f"*Note.* {_escaped(part.note)}",
    ]


def _marked(text: str, mark: str) -> str:
    return f"{mark}{_escaped(text)}{mark}" if text.strip() else ""


def _escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text.strip())
