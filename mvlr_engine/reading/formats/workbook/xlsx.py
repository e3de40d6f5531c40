"""Excel's xlsx and xlsm workbooks.

calamine reads a sheet in one call, which cannot be cancelled, into a rectangle that reaches its farthest cell. An
ordinary sheet is given to it whole. One that is very large, or has a stray far cell, is given a run of rows at a time,
each packed as a small workbook of its own, so that memory stays flat, every core works and the user can cancel.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile, ZipInfo

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from mvlr_engine.reading.background import in_background, streamed
from mvlr_engine.reading.cells import CellGrid, CellGridBuilder
from mvlr_engine.reading.formats.workbook.archive import check_unpacked_size, unpacked
from mvlr_engine.reading.formats.workbook.calamine import (
    RowBlock,
    Workbook,
    blocks_of,
    load_sheet,
    merged_downwards,
    sheet_grid,
)
from mvlr_engine.reading.formats.workbook.row_runs import compact_runs, merged_after_rows, row_runs
from mvlr_engine.reading.formats.workbook.sheet_xml import Formulas, is_compact
from mvlr_engine.reading.limits import MOST_SHEET_CELLS, damaged

MOST_UNCUT_BYTES = 1 << 23  # about 250,000 cells, beyond which the pieces are read sooner, on two cores
RUN_BYTES = 1 << 21
MOST_SHEET_BYTES = 4_000_000_000
MOST_SHARED_BYTES = 400_000_000


class _Piece(NamedTuple):
    blocks: list[RowBlock]
    formulas: Formulas
    unnumbered_rows: int


class Xlsx(Workbook):
    def __init__(self, archive: ZipFile, main: str) -> None:
        self._archive = archive
        folder, file = posixpath.split(main)
        links = posixpath.join(folder, "_rels", f"{file}.rels")
        self._members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        needed = [main, links, "_rels/.rels", "[Content_Types].xml"]
        targets = {}
        for link in ElementTree.fromstring(self._part(links)):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            targets[link.attrib["Id"]] = target
            if link.attrib["Type"].endswith(("/styles", "/sharedStrings")):
                needed.append(target)
        needed += [posixpath.join(folder, usual) for usual in ("styles.xml", "sharedStrings.xml")]
        self._shared = {name: self._part(name) for name in needed if name.lower() in self._members}
        self._paths = {
            sheet.attrib["name"]: targets.get(next(link for key, link in sheet.items() if key.endswith("}id")), "")
            for sheet in ElementTree.fromstring(self._shared[main]).iterfind(".//{*}sheet")
        }
        # Programs that cannot calculate write 0 for each result, and ask Excel to work it out on opening.
        self._zero_may_be_pending = re.search(rb'fullCalcOnLoad="(1|true)"', self._shared[main]) is not None
        super().__init__(self._packed({name: b"<sst/>" for name in self._shared if "sharedStrings" in name}))

    def _part(self, name: str) -> bytes:
        member = self._archive.getinfo(self._members[name.lower()])
        check_unpacked_size(member, MOST_SHARED_BYTES)
        first, *rest = [*unpacked(self._archive, member)] or [b""]
        # calamine would set aside room for as many texts as the file claims to have.
        return b"".join([re.sub(rb'\suniqueCount="\d+"', b"", first, count=1), *rest])

    def _packed(self, parts: dict[str, bytes]) -> io.BytesIO:
        file = io.BytesIO()
        with ZipFile(file, "w") as archive:
            for name, content in (self._shared | parts).items():
                archive.writestr(name, content)
        file.seek(0)
        return file

    def _load(self, name: str, xml: bytes, with_merges: bool = False) -> CalamineSheet:
        """The sheet, with `xml` as its content."""
        return load_sheet(CalamineWorkbook.from_filelike(self._packed({self._paths[name]: xml})), name, with_merges)

    def grid(self, name: str) -> CellGrid:
        member = self._archive.getinfo(self._members[self._paths[name].lower()])
        check_unpacked_size(member, MOST_SHEET_BYTES)
        if member.file_size <= MOST_UNCUT_BYTES:
            xml = b"".join(unpacked(self._archive, member))
            if b"sheetData" in xml and in_background(lambda: is_compact(xml)):
                # calamine rejects a sheet for one malformed range outside its rows, which the runs leave behind.
                with suppress(CalamineError):
                    return self._whole(name, xml)
        return self._in_runs(name, member)

    def _whole(self, name: str, xml: bytes) -> CellGrid:
        has_merges = b"mergeCell" in xml  # to look for them, calamine parses the sheet again
        sheet = in_background(lambda: self._load(name, xml, has_merges))
        grid = sheet_grid(sheet)
        grid.uncalculated = in_background(lambda: Formulas.of(xml, self._zero_may_be_pending)).uncalculated()
        if has_merges:
            grid.merged = merged_downwards(sheet)
        return grid

    def _in_runs(self, name: str, member: ZipInfo) -> CellGrid:
        # Each piece has its own copy of the shared texts to parse, so it must be long beside them.
        size = max(RUN_BYTES, 3 * sum(map(len, self._shared.values())))
        ending: list[bytes] = []

        def read(run: tuple[bytes, bytes, bytes]) -> _Piece:
            opening, rows, closing = run
            blocks: list[RowBlock] = []
            for compact in compact_runs(rows):
                blocks += blocks_of(self._load(name, b"".join((opening, compact, closing))))
            numbered = re.search(rb'\sr=["\']', rows[:4096])
            unnumbered = 0 if numbered else len(re.findall(rb"<(?:\w+:)?row\b", rows))
            return _Piece(blocks, Formulas.of(rows, self._zero_may_be_pending), unnumbered)

        def runs() -> Iterator[tuple[tuple[bytes, bytes, bytes], float]]:
            for count, run in enumerate(row_runs(unpacked(self._archive, member), size, ending)):
                yield run, min(count * size / member.file_size, 1)

        builder, formulas = CellGridBuilder(most_cells=MOST_SHEET_CELLS), Formulas()
        offset = last = 0
        for piece in streamed(read, runs()):
            for numbers, block in piece.blocks:
                if len(numbers):
                    if numbers[0] + offset <= last:
                        raise damaged("workbook")
                    builder.add(numbers + offset, block)
                    last = numbers[-1] + offset
            offset += piece.unnumbered_rows
            formulas.extend(piece.formulas)
        grid = builder.grid()
        grid.uncalculated, grid.merged = formulas.uncalculated(), merged_after_rows(b"".join(ending))
        return grid
