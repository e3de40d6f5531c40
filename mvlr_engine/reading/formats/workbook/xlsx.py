"""Excel's xlsx and xlsm workbooks.

calamine reads a sheet in one call, which cannot be cancelled, into a rectangle that reaches its farthest cell. So it is
given a run of rows at a time, each packed as a small workbook of its own: memory stays flat, every core works and the
user can cancel.
"""

import io
import posixpath
import re
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook

from mvlr_engine.reading.background import streamed
from mvlr_engine.reading.cells import CellGrid, CellGridBuilder
from mvlr_engine.reading.formats.workbook.archive import unpacked
from mvlr_engine.reading.formats.workbook.calamine import RowBlock, Workbook, blocks_of, load_sheet
from mvlr_engine.reading.formats.workbook.row_runs import compact_runs, merged_after_rows, row_runs
from mvlr_engine.reading.formats.workbook.sheet_xml import formulas_in, uncalculated
from mvlr_engine.reading.limits import FREE_TEXT_BYTES, MOST_SHEET_CELLS, check_text, damaged

RUN_BYTES = 1 << 21
MOST_SHEET_BYTES = 4_000_000_000
MOST_SHARED_BYTES = 400_000_000
LEAST_CELL_BYTES = 20

_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^>]*>\s*<(?:\w+:)?v>\s*(\d+)""")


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
        texts = {name: part for name, part in self._shared.items() if "sharedstrings" in name.lower()}
        ends = [0, *(end.end() for part in texts.values() for end in _TEXT_END.finditer(part))]
        self._lengths = np.diff(ends, append=ends[-1])
        super().__init__(self._packed(dict.fromkeys(texts, b"<sst/>")))

    def _part(self, name: str) -> bytes:
        member = self._archive.getinfo(self._members[name.lower()])
        first, *rest = [*unpacked(self._archive, member, MOST_SHARED_BYTES)] or [b""]
        # calamine would set aside room for as many texts as the file claims to have.
        return b"".join([re.sub(rb'\suniqueCount="\d+"', b"", first, count=1), *rest])

    def _packed(self, parts: dict[str, bytes]) -> io.BytesIO:
        file = io.BytesIO()
        with ZipFile(file, "w") as archive:
            for name, content in (self._shared | parts).items():
                archive.writestr(name, content)
        file.seek(0)
        return file

    def grid(self, name: str) -> CellGrid:
        path = self._paths[name]
        member = self._archive.getinfo(self._members[path.lower()])
        # Each piece has its own copy of the shared texts to parse, so it must be long beside them.
        size = max(RUN_BYTES, 3 * sum(map(len, self._shared.values())))
        ending: list[bytes] = []
        formulas: dict[tuple[int, str], list[int]] = {}

        def read(run: tuple[bytes, bytes, bytes]) -> tuple[bytes, list[RowBlock]]:
            opening, rows, closing = run
            if self._lengths.max() * len(rows) > FREE_TEXT_BYTES * LEAST_CELL_BYTES:
                check_text(self._lengths.take([*map(int, _SHARED_CELL.findall(rows))], mode="clip").sum(), len(rows))
            pieces = (self._packed({path: b"".join((opening, compact, closing))}) for compact in compact_runs(rows))
            sheets = (load_sheet(CalamineWorkbook.from_filelike(piece), name) for piece in pieces)
            for column, row, result in formulas_in(rows, self._zero_may_be_pending):
                formulas.setdefault((column, result), []).append(row)
            return rows, [block for sheet in sheets for block in blocks_of(sheet) if len(block[0])]

        runs = enumerate(row_runs(unpacked(self._archive, member, MOST_SHEET_BYTES), size, ending))
        builder, offset, last = CellGridBuilder(most_cells=MOST_SHEET_CELLS), 0, 0
        for rows, blocks in streamed(read, ((run, min(count * size / member.file_size, 1)) for count, run in runs)):
            for numbers, block in blocks:
                if numbers[0] + offset <= last:
                    raise damaged("workbook")
                builder.add(numbers + offset, block)
                last = numbers[-1] + offset
            if not re.search(rb"""\sr=["']""", rows[:4096]):  # rows that have no numbers count from 1 in each piece
                offset += len(re.findall(rb"<(?:\w+:)?row\b", rows))
        return replace(builder.grid(), uncalculated=uncalculated(formulas), merged=merged_after_rows(b"".join(ending)))
