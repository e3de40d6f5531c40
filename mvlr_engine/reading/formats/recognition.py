"""Which reader a file needs. Its contents decide, not its name."""

import re
from typing import BinaryIO

from mvlr_engine.reading.limits import damaged, no_data, refusing_damage
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.support.notes import Refusal

_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_PACKED = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ")


def read_file(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    start = file.read(16)
    if not start:
        raise no_data("The file")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _read_archive(file, settings, name)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _read_old_excel(file, settings, name)
    if start.startswith(b"PAR1") and not start[4:5].decode("latin-1").isprintable():
        from mvlr_engine.reading.formats.parquet import read_parquet

        return read_parquet(file, settings, name)
    if (spss := start.startswith((b"$FL2", b"$FL3"))) or _STATA.match(start):
        from mvlr_engine.reading.formats.statistical import read_statistical

        return read_statistical(file, settings, name, "SPSS" if spss else "Stata")
    if start.startswith(_PACKED):
        raise _not_a_workbook()
    from mvlr_engine.reading.formats.text.delimited import read_text

    return read_text(file, settings, name)


def _read_archive(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    from zipfile import ZipFile

    from mvlr_engine.reading.formats.workbook.archive import check_ods_or_xlsb
    from mvlr_engine.reading.formats.workbook.calamine import Workbook
    from mvlr_engine.reading.formats.workbook.sheets import read_workbook
    from mvlr_engine.reading.formats.workbook.xlsx import Xlsx

    with refusing_damage("workbook"):
        archive = ZipFile(file)
        book: Workbook
        members = [member.replace("\\", "/") for member in archive.namelist()]
        if main := next((member for member in members if re.fullmatch(r"(?i)(\w+/)?workbook\d*\.xml", member)), None):
            kind, book = "Excel workbook", Xlsx(archive, main)
        elif "content.xml" in members or "xl/workbook.bin" in members:
            if "META-INF/manifest.xml" in members and b"encryption-data" in archive.open("META-INF/manifest.xml").read(
                1 << 20
            ):
                raise _locked()
            check_ods_or_xlsb(archive)
            kind, book = "OpenDocument spreadsheet" if "content.xml" in members else "Excel workbook", Workbook(file)
        else:
            raise _locked() if "encrypted-package" in members else _not_a_workbook()
    return read_workbook(book, settings, name, kind)


def _read_old_excel(file: BinaryIO, settings: ImportSettings, name: str) -> Reading:
    from mvlr_engine.reading.formats.workbook.calamine import Workbook
    from mvlr_engine.reading.formats.workbook.sheets import read_workbook

    try:
        with refusing_damage("workbook"):
            book = Workbook(file)
    except Refusal:
        raise _locked() if _needs_password(file) else damaged("workbook") from None
    return read_workbook(book, settings, name, "Excel workbook")


def _needs_password(file: BinaryIO) -> bool:
    """A newer workbook that is locked comes wrapped in the old format; an old one begins with a FILEPASS record."""
    file.seek(0)
    content = file.read(1 << 26)
    locked_old = re.search(rb"\x09\x08\x10\x00.{16}(\x86\x00\x00\x00)?\x2f\x00", content, re.DOTALL)
    return "EncryptedPackage".encode("utf-16-le") in content or locked_old is not None


def _locked() -> Refusal:
    return Refusal("The workbook is locked with a password. Save a copy without one, and open that.")


def _not_a_workbook() -> Refusal:
    return Refusal(
        "The file is an archive or a document, not a spreadsheet. Unpack it, or save its table as xlsx or CSV."
    )
