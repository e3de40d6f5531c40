"""What can come between a text's lines and their cells: comment marks, and quotes around whole lines."""

import re

from mvlr_engine.reading.formats.text.dialect import Splitter, choose_splitter
from mvlr_engine.reading.formats.text.splitting import Record
from mvlr_engine.reading.layout.header import are_units
from mvlr_engine.reading.layout.shapes import COMMENT, VALUES, shape_of
from mvlr_engine.reading.settings import ALIGNED

_WRAPPED = re.compile(rb'^"((?:[^"\n]|"")*)"[;,]*(?=\r?$)', re.MULTILINE)


def unwrapped(block: bytes) -> bytes:
    return _WRAPPED.sub(lambda line: line[1].replace(b'""', b'"'), block)


def is_wrapped(head: bytes) -> bool:
    """Whether it is a table that a spreadsheet took for one column, and saved with each line in quotes."""
    if 2 * len(_WRAPPED.findall(head)) <= head.count(b"\n"):
        return False
    lines = unwrapped(head).decode().splitlines()
    splitter = choose_splitter(lines, None)
    valued = {_has_values(record) for record in splitter.split(lines[:50]) if len(record.cells) == splitter.width > 1}
    return splitter.delimiter != ALIGNED and len(valued) == 2


def split_head(lines: list[str], splitter: Splitter) -> list[Record]:
    """The comments at the top are left whole, as titles; but the last may hold the names, or those and their units."""
    count = next((at for at, line in enumerate(lines) if line.strip() and not line.startswith(COMMENT)), 0)
    bare = splitter.split([re.sub(r"^[#%]+", lambda marks: " " * len(marks[0]), line) for line in lines[:count]])
    said = [at for at, record in enumerate(bare) if "".join(record.cells).strip()]
    is_even = splitter.delimiter != ALIGNED and all(len(record.cells) == splitter.width for record in bare)
    if not said or (is_even and (count == 1 or _has_values(bare[0]))):
        return splitter.split(lines)  # the mark belongs to a cell, such as “% fat” or “#12”
    top, rest = [Record([line]) for line in lines[:count]], splitter.split(lines[count:])
    named = said[-1 - are_units(bare[said[-1]].cells) :]
    if _has_values(rest[0]) and all(len(bare[at].cells) == splitter.width for at in named):
        top[named[0] :] = bare[named[0] :]
    return top + rest


def _has_values(record: Record) -> bool:
    return any(shape_of(cell) in VALUES for cell in record.cells)
