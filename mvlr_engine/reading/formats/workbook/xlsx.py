"""Excel's xlsx and xlsm workbooks.

calamine reads a whole sheet in one call, into a rectangle that reaches its farthest cell. So it is given
the sheet a few thousand rows at a time, each run of rows packed as a small workbook of its own. That keeps
memory flat, uses every core, lets the user cancel, and makes a stray far cell cost nothing.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from mvlr_engine.reading.background import streamed
from mvlr_engine.reading.cells import Grid, GridBuilder
from mvlr_engine.reading.formats.workbook.archive import check_unpacked_size, unpacked
from mvlr_engine.reading.formats.workbook.sheet_xml import Formulas, compact_runs, merged_cells, row_runs
from mvlr_engine.reading.formats.workbook.sheets import Block, Workbook, blocks_of
from mvlr_engine.reading.limits import MOST_SHEET_CELLS, damaged

RUN_BYTES = 1 << 21
MOST_SHEET_BYTES = 4_000_000_000
MOST_SHARED_BYTES = 400_000_000


class _Piece(NamedTuple):
    blocks: list[Block]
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

    def grid(self, name: str) -> Grid:
        path = self._paths[name]
        member = self._archive.getinfo(self._members[path.lower()])
        check_unpacked_size(member, MOST_SHEET_BYTES)
        # Each piece has its own copy of the shared texts to parse, so it must be long beside them.
        size = max(RUN_BYTES, 3 * sum(map(len, self._shared.values())))
        ending: list[bytes] = []

        def read(run: tuple[bytes, bytes, bytes]) -> _Piece:
            opening, rows, closing = run
            blocks: list[Block] = []
            for compact in compact_runs(rows):
                book = CalamineWorkbook.from_filelike(self._packed({path: b"".join((opening, compact, closing))}))
                blocks += blocks_of(book.get_sheet_by_name(name, load_merged_cells=False))
            numbered = re.search(rb'\sr=["\']', rows[:4096])
            unnumbered = 0 if numbered else len(re.findall(rb"<(?:\w+:)?row\b", rows))
            return _Piece(blocks, Formulas.of(rows, self._zero_may_be_pending), unnumbered)

        def runs() -> Iterator[tuple[tuple[bytes, bytes, bytes], float]]:
            for count, run in enumerate(row_runs(unpacked(self._archive, member), size, ending)):
                yield run, min(count * size / member.file_size, 1)

        builder, formulas = GridBuilder(most_cells=MOST_SHEET_CELLS), Formulas()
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
        grid.uncalculated, grid.merged = formulas.uncalculated(), merged_cells(b"".join(ending))
        return grid
