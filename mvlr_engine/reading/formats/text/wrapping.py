"""What can come between a text's lines and their cells: comment marks, and quotes around whole lines."""

import re

from mvlr_engine.reading.formats.text.dialect import Splitter, choose_splitter
from mvlr_engine.reading.formats.text.splitting import Record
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
    """The comments at the top are left whole, as titles; but the last may hold the names."""
    count = next((at for at, line in enumerate(lines) if line.strip() and not line.startswith(COMMENT)), 0)
    said = [at for at in range(count) if lines[at].strip("#% \t")]
    records = splitter.split(lines[count:])
    # A lone “% fat” or “#” that is followed by the other names is a name itself.
    is_header = (
        count == 1 and splitter.delimiter != ALIGNED and len(splitter.split(lines[:1])[0].cells) == splitter.width
    )
    if not said or is_header:
        return splitter.split(lines)
    top = [Record([line]) for line in lines[:count]]
    [names] = splitter.split([re.sub(r"^[#%]+", lambda marks: " " * len(marks[0]), lines[said[-1]])])
    if len(names.cells) == splitter.width and _has_values(records[0]):
        top[said[-1] :] = [names, *[Record([])] * (count - said[-1] - 1)]
    return top + records


def _has_values(record: Record) -> bool:
    return any(shape_of(cell) in VALUES for cell in record.cells)
