"""From a text file or pasted cells to a grid: the first rows by a splitter, and the long rest by Arrow."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

import numpy as np

from mvlr_engine.reading.background import paced, steps, streamed
from mvlr_engine.reading.cells import CellGrid, CellGridBuilder, Cells, cells_from
from mvlr_engine.reading.formats.text.aligned import is_rule
from mvlr_engine.reading.formats.text.decoding import TextSource
from mvlr_engine.reading.formats.text.dialect import DELIMITER_NAMES, Splitter, choose_splitter, declared_delimiter
from mvlr_engine.reading.formats.text.splitting import DelimiterSplitter, Record, lines_of
from mvlr_engine.reading.formats.text.wrapping import is_wrapped, split_head, unwrapped
from mvlr_engine.reading.layout.body import lay_out
from mvlr_engine.reading.limits import check_size, no_data
from mvlr_engine.reading.settings import ALIGNED, CATEGORY, CODES, DECIMAL_MARKS, ImportSettings, Reading
from mvlr_engine.reading.tables import reading_from_layout
from mvlr_engine.reading.typing.conventions import Conventions
from mvlr_engine.reading.typing.levels import tidy
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.notes import Refusal, anonymous_note, listed

_WEB_PAGE = re.compile(rb"\s*<(?:!doctype|html|head|meta|table|body|style|div|\?xml)\b", re.IGNORECASE)


def read_text(file: BinaryIO, settings: ImportSettings, name: str, pasted: bool = False) -> Reading:
    source = TextSource(file, "utf-8" if pasted else settings.encoding)
    head = next(source.blocks(), (b"", 0))[0]
    if _WEB_PAGE.match(head):
        raise Refusal("The file is a web page (HTML or XML). Open it in a spreadsheet program and save it as xlsx.")
    if head.startswith(b"%PDF") or 20 * len(re.findall(rb"[\x01-\x08\x0e-\x1a]", head)) > len(head):
        raise Refusal("The file is not a spreadsheet or plain text.")
    if wrapped := "quotes" not in settings.keep and is_wrapped(head):
        source.notes.append(replace(anonymous_note("Each line was split inside its quotes."), put_back="quotes"))
    lines = lines_of(unwrapped(head) if wrapped else head)
    if not any(line.strip() for line in lines):
        raise no_data("The pasted text" if pasted else "The file")
    declared = declared_delimiter(lines[0])
    # Excel does not show the line that declares the delimiter, so it has no row number.
    lines = ["" if is_rule(line) else line for line in lines[bool(declared) :]]
    splitter = choose_splitter(lines, settings.delimiter or declared)
    encoding = None if pasted else source.encoding.removesuffix("-sig")
    settings = replace(settings, sheet=None, delimiter=splitter.delimiter, encoding=encoding)

    grid = _Gathering(source, splitter, split_head(lines, splitter), settings, wrapped).grid()
    separated = DELIMITER_NAMES.get(splitter.delimiter, f"“{splitter.delimiter}”")
    kind = "Pasted cells" if pasted else "Text" if splitter.delimiter in ("\t", ALIGNED) else "CSV"
    description = [kind, separated if splitter.width > 1 else "one column", *[source.encoding_name] * (not pasted)]
    return reading_from_layout(lay_out(grid, settings), settings, name, description)


class _Gathering:
    """The first rows are kept as text. They show which columns of the rest can be parsed as plain numbers."""

    def __init__(
        self, source: TextSource, splitter: Splitter, head: list[Record], settings: ImportSettings, wrapped: bool
    ) -> None:
        self._source, self._splitter, self._head, self._wrapped = source, splitter, head, wrapped
        self._width = max((len(record.cells) for record in head), default=0)
        check_size(source.lines - 2, splitter.width)
        check_size(len(head), self._width)
        self._first = {
            at: cells_from([record.cells[at] if at < len(record.cells) else "" for record in head])
            for at in paced(range(self._width))
        }
        self._settings = settings
        self._mark: str | None = None
        self._numeric: set[int] | None = None

    def grid(self) -> CellGrid:
        grid = self._gather()
        # A column that turns out to hold codes needs their exact text: 007 is not 7.
        if texts := {at for at in self._numeric or () if _is_largely_text(grid.columns[at])}:
            self._numeric = (self._numeric or set()) - texts
            del grid
            return self._gather()
        return grid

    def _gather(self) -> CellGrid:
        builder = CellGridBuilder(self._source.lines)
        lengths, strays, count = [], [], 0
        for block, records in chain([(self._first, self._head)], self._rest()):
            rows = len(records) if records is not None else len(block[0].values)
            builder.add(np.arange(count + 1, count + rows + 1, dtype=np.int32), block)
            counts = len(block) if records is None else [min(len(record.cells), 65_535) for record in records]
            lengths.append(np.full(rows, counts, np.uint16))
            strays += [count + 1 + at for at, record in enumerate(records or ()) if record.stray_quote]
            count += rows
        grid = builder.grid()
        grid.lengths, grid.parsed_with = np.concatenate(lengths), self._mark
        grid.marks_gaps = isinstance(self._splitter, DelimiterSplitter)
        grid.notes += self._source.notes
        if strays:
            rows_named = f"{'rows' if len(strays) > 1 else 'row'} {listed([str(row) for row in strays])}"
            grid.notes.append(anonymous_note(f"A stray quote was taken as an ordinary character in {rows_named}."))
        return grid

    def _rest(self) -> Iterator[tuple[dict[int, Cells], list[Record] | None]]:
        blocks = self._source.blocks()
        next(blocks)
        second = next(blocks, None)
        if second is None or not self._width:
            return
        from mvlr_engine.reading.formats.text.arrow_parser import ArrowParser

        if self._numeric is None:
            self._numeric = self._plain_number_columns()
        splitter = self._splitter
        even = ArrowParser(splitter.width, self._numeric, self._mark)
        uneven = even if self._width == splitter.width else ArrowParser(self._width, self._numeric, self._mark)

        def parse(block: bytes) -> dict[int, Cells] | bytes:
            block = unwrapped(block) if self._wrapped else block
            if isinstance(splitter, DelimiterSplitter):
                return even.parse(block, splitter.delimiter) or block
            return (splitter.splits_words and b'"' not in block and even.parse(_single_spaced(block), " ")) or block

        for parsed in streamed(parse, chain([second], blocks)):
            if isinstance(parsed, bytes):
                for step in steps(splitter.split(lines_of(parsed)), 50_000 // self._width + 1):
                    yield uneven.parse_records(list(step)), list(step)
            else:
                yield parsed, None

    def _plain_number_columns(self) -> set[int]:
        tallies = {at: Tally.of("", cells.take(slice(-200, None))) for at, cells in self._first.items()}
        conventions = Conventions(list(tallies.values()), self._settings)
        self._mark = conventions.settled_mark or ("." if self._splitter.delimiter == "," else None)
        mark = DECIMAL_MARKS.index(self._mark or ".")
        # Codes need their exact text. If their name is in no cell, they could be in any column.
        spelt: set[int] = set()
        for name in (key.partition(":")[2] for key in self._settings.keep if key.startswith((CODES, CATEGORY))):
            named = {at for at, cells in self._first.items() if name in map(tidy, cells.texts)}
            spelt |= named | {at + 1 for at in named} or set(tallies)  # row names move the others along
        numeric = set()
        for at, tally in tallies.items():
            values, units, _ = tally.numbers()
            readable = ~np.isnan(values)
            plain = tally.count(readable[:, mark] & (units == 0))
            other_mark = tally.count(readable[:, 1 - mark] & ~readable[:, mark])
            if plain >= 0.8 * tally.count(~tally.markers()) - 2 and other_mark <= 0.05 * plain:
                numeric.add(at)
        return numeric - spelt


def _is_largely_text(cells: Cells) -> bool:
    if len(cells.texts) < 2:
        return False
    tally = Tally.of("", cells.take(slice(None, None, len(cells.values) // 20_000 + 1)))
    words = ~tally.markers() & np.isnan(tally.numbers().values).all(1)
    return tally.count(words) > 0.03 * (tally.count(~tally.markers()) + tally.parsed_count) + 2


def _single_spaced(block: bytes) -> bytes:
    """One space between values, and none at the ends of a line."""
    octets = np.frombuffer(b"\n" + block.replace(b"\t", b" ").replace(b"\r", b" "), np.uint8)
    octets = octets[np.append((octets[:-1] != ord(" ")) | (octets[1:] > ord(" ")), True)]
    return bytes(octets[1:][(octets[1:] != ord(" ")) | (octets[:-1] != ord("\n"))])
