"""Splitting lines at a delimiter, without letting a stray quote swallow the rows after it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mvlr_engine.reading.background import READING
from mvlr_engine.support.progress import checkpoint

QUOTED = r'"((?:[^"\\]|""|\\"(?!{end})|\\)*)"'


class Record(NamedTuple):
    cells: list[str]
    stray_quote: bool = False


def lines_of(block: bytes) -> list[str]:
    return block.decode().replace("\r\n", "\n").split("\n")[:-1]


def usual_length(records: Sequence[Record]) -> int:
    """The commonest number of cells among the rows that have several."""
    lengths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    return max(lengths, key=lambda length: (lengths[length], length), default=1)


class DelimiterSplitter:
    def __init__(self, delimiter: str, width: int = 0) -> None:
        """With the table's `width`, whole rows between two quotes are known not to be one cell."""
        self.delimiter = delimiter
        self.width = width
        mark = re.escape(delimiter)
        self._cell = re.compile(rf" *(?:{QUOTED.format(end=f'{mark}|$')} *(?={mark}|$)|([^{mark}]*)){mark}?")

    def split(self, lines: Sequence[str]) -> list[Record]:
        records = []
        for count, record in enumerate(self._records(lines)):
            if count % 256 == 255:
                checkpoint(READING)
            records.append(record)
        return records

    def _records(self, lines: Sequence[str]) -> Iterator[Record]:
        start = 0
        while start < len(lines):
            base = start
            rest = (lines[at] + "\n" for at in range(base, len(lines)))
            reader = csv.reader(rest, delimiter=self.delimiter, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    stop = base + reader.line_num
                    if stop > start + 1 and self._are_rows(lines[start:stop]):
                        break
                    start = stop
                    yield Record(cells)
                else:
                    return
            except csv.Error:
                pass
            yield self.alone(lines[start])
            start += 1

    def _are_rows(self, lines: Sequence[str]) -> bool:
        whole = [len(self.alone(line).cells) == self.width for line in islice(filter(None, lines), 50)]
        return self.width > 0 and 2 * sum(whole) > len(whole)

    def alone(self, line: str) -> Record:
        """Split one line. A quote that is not closed at the end of its cell is an ordinary character."""
        cells, stray, at = [], False, 0
        while match := self._cell.match(line, at):
            inside, bare = match.groups()
            cells.append(bare if inside is None else inside.replace('""', '"').replace('\\"', '"'))
            stray |= inside is None and bare.startswith('"') and bare.count('"') % 2 == 1
            if match.end() == at or (match.end() == len(line) and not line.endswith(self.delimiter)):
                break
            at = match.end()
        return Record(cells, stray)
