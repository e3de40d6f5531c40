"""Which reader a file needs. Its contents decide, not its name."""

import re
from pathlib import PurePath
from typing import BinaryIO

from mvlr_engine.reading.limits import locked, no_data, refusing_damage
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.support.notes import Refusal

_STATISTICAL = {
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "por": rb".{0,200}SPSS PORT FILE|.{440,480}SPSSPORT",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_PACKED = re.compile(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh.1AY|RD[XAB][23]\n|X\n\0")
_LOCKED_XLS = re.compile(rb"\x09\x08\x10\x00\x00\x06.{14}(\x86\x00\x00\x00)?\x2f\x00", re.DOTALL)  # a FILEPASS record
_FROM_R = 'R. In R, save the data frame with write.csv(data, "data.csv", row.names = FALSE)'
_OTHER_PROGRAMS = {
    **dict.fromkeys((".rds", ".rda", ".rdata"), _FROM_R),
    ".omv": "jamovi. In jamovi, choose Export from the menu and save the data as SPSS (sav) or CSV",
    ".jasp": "JASP. In JASP, choose Export Data from the menu and save the data as CSV",
}


def read_file(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    start = file.read(512)
    if not start:
        raise no_data("The file")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _read_archive(file, settings, name)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _read_old_excel(file, settings, name)
    if start.startswith(b"PAR1") and b"\0" in start:
        from mvlr_engine.reading.formats.parquet import read_parquet

        return read_parquet(file, settings, name)
    for form, signature in _STATISTICAL.items():
        if re.match(signature, start, re.DOTALL):
            from mvlr_engine.reading.formats.statistical import read_statistical

            return read_statistical(file, settings, name, form)
    if start[8:17] == b"ENCRYPTED" and b"\0" in start:
        raise locked("SPSS file")
    if _PACKED.match(start):
        raise _not_a_table(name)
    from mvlr_engine.reading.formats.text.delimited import read_text

    return read_text(file, settings, name)


def _read_archive(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    from zipfile import ZipFile

    from mvlr_engine.reading.formats.workbook.calamine import Workbook
    from mvlr_engine.reading.formats.workbook.sheets import read_workbook
    from mvlr_engine.reading.formats.workbook.survey import survey_archive
    from mvlr_engine.reading.formats.workbook.xlsx import Xlsx

    def start_of(member: str) -> bytes:
        return archive.open(member).read(1 << 20) if member in members else b""

    with refusing_damage("workbook"):
        archive = ZipFile(file)
        members = [member.replace("\\", "/") for member in archive.namelist()]
        main = next((member for member in members if re.fullmatch(r"(?i)(\w+/)?workbook\d*\.xml", member)), None)
        is_ods = b"opendocument.spreadsheet" in start_of("mimetype")
        if "encrypted-package" in members or b"encryption-data" in start_of("META-INF/manifest.xml"):
            raise locked("workbook")
        if not (main or is_ods or "xl/workbook.bin" in members):
            raise _not_a_table(name)
        book = Xlsx(archive, main) if main else Workbook(file, survey_archive(archive))
    return read_workbook(book, settings, name, "OpenDocument spreadsheet" if is_ods else "Excel workbook")


def _read_old_excel(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    from mvlr_engine.reading.formats.workbook.calamine import Workbook
    from mvlr_engine.reading.formats.workbook.sheets import read_workbook
    from mvlr_engine.reading.formats.workbook.survey import survey_xls

    def has_stream(*names: str) -> bool:
        return any(f"{each}\0".encode("utf-16-le") in content for each in names)

    file.seek(0)
    content = file.read()
    # Word's documents, and newer workbooks that are locked, come in the same wrapping.
    if has_stream("EncryptedPackage") or _LOCKED_XLS.search(content):
        raise locked("workbook")
    if has_stream("WordDocument", "PowerPoint Document") and not has_stream("Workbook", "Book"):
        raise _not_a_table(name)
    survey_xls(content)
    with refusing_damage("workbook"):
        book = Workbook(file)
    return read_workbook(book, settings, name, "Excel workbook")


def _not_a_table(name: str) -> Refusal:
    if program := _OTHER_PROGRAMS.get(PurePath(name).suffix.lower()):
        return Refusal(f"MvLR cannot read the files of {program}. Then open that.")
    return Refusal(
        "The file is an archive or a document, not a spreadsheet. Unpack it, or save its table as xlsx or CSV."
    )
