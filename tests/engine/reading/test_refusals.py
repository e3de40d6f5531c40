"""A small file that unpacks to enormous text is refused, and a refusal names the real cause."""

import errno
import gzip
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from mvlr_engine.reading import read
from mvlr_engine.support.notes import Refusal
from tests.engine.reading.binary_workbooks import xls, xlsb
from tests.engine.reading.cells import cells
from tests.engine.reading.test_workbooks import ROWS, ods

LONG = "a long text " * 500


@pytest.mark.parametrize(
    ("rows", "columns", "text"),
    [(1000, 1000, LONG), (10**6, 1, LONG), (1, 1, 'a<text:s text:c="9000000000"/>')],
    ids=range(3),
)
def test_an_ods_that_repeats_a_text(tmp_path, rows, columns, text):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string"><text:p>{text}'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</text:p></table:table-cell></table:table-row>'
    with pytest.raises(Refusal, match="too large: its text unpacks"):
        read(ods(tmp_path / "small.ods", row))


@pytest.mark.parametrize("form", ["xlsx", "xlsb", "xls"])
def test_a_workbook_whose_cells_share_a_long_text(tmp_path, workbook, form):
    def saved(rows):
        return workbook(rows) if form == "xlsx" else {"xls": xls, "xlsb": xlsb}[form](tmp_path / "book", rows)

    with pytest.raises(Refusal, match="too large: its text unpacks"):
        read(saved([[LONG] * 50] * 1000))
    assert len(read(saved([["a", "b"], [LONG, 1], *[["short", 2]] * 25_000]))) == 25_001


def test_statistical_files_that_repeat_a_text(tmp_path, monkeypatch):
    monkeypatch.setattr("mvlr_engine.reading.limits.FREE_TEXT_BYTES", 100_000)
    frame = pd.DataFrame({"text": [LONG] * 500})
    frame.to_stata(tmp_path / "a.dta", version=118, write_index=False)
    pyreadstat.write_sav(frame, tmp_path / "a.zsav", compress=True)
    for name in ("a.dta", "a.zsav"):
        with pytest.raises(Refusal, match="too large: its text unpacks"):
            read(tmp_path / name)


def test_a_text_that_parquet_stores_once_is_read_once(tmp_path):
    repeated = pa.DictionaryArray.from_arrays([0] * 100_000, [LONG * 100])
    pq.write_table(pa.table({"text": repeated}), tmp_path / "a", store_schema=False, write_statistics=False)
    assert read(tmp_path / "a")["text"].levels == ((LONG * 100).strip(),)


@pytest.mark.parametrize("options", [{}, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}])
def test_parquet_texts_in_several_batches(tmp_path, monkeypatch, options):
    monkeypatch.setattr("mvlr_engine.reading.formats.parquet.BATCH_CELLS", 7)
    names = [f"name {row}" if row % 9 else None for row in range(50)]
    pq.write_table(pa.table({"name": names}), tmp_path / "a", **options)
    assert cells(read(tmp_path / "a")["name"]) == names


def test_sound_files_that_cannot_be_read_are_not_called_damaged(tmp_path, opened):
    def archive(**members):
        with ZipFile(tmp_path / "zip", "w") as file:
            for name, content in members.items():
                file.writestr(name.replace("_", "."), content)
        return (tmp_path / "zip").read_bytes()

    for content, name, cause in [
        (archive(mimetype="application/vnd.oasis.opendocument.text", content_xml="<a/>"), "a.odt", "a document"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "WordDocument\0".encode("utf-16-le"), "a.doc", "a document"),
        (xls(tmp_path / "a", ROWS, locked=True).read_bytes(), "a.xls", "password"),
        (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV" + bytes(99), "a.sav", "password"),
        (gzip.compress(b"X\n"), "a.rds", "files of R.*write.csv"),
        (b"RDX3\nX\n", "a.RData", "files of R"),
        (archive(metadata_json="{}"), "a.omv", "jamovi.*Export"),
        (archive(manifest_json="{}"), "a.jasp", "JASP.*Export Data"),
    ]:
        with pytest.raises(Refusal, match=cause):
            opened(content, name)


def test_text_in_another_encoding_than_the_file_declares(tmp_path, opened):
    pyreadstat.write_sav(pd.DataFrame({"town": ["OrlXans", "Nice"]}), tmp_path / "a.sav")
    content = (tmp_path / "a.sav").read_bytes().replace(b"OrlX", b"Orl\xe9")
    with pytest.raises(Refusal, match="encoding"):
        opened(content)
    assert cells(opened(content, encoding="cp1252").data["town"]) == ["Orléans", "Nice"]


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (OSError(errno.EIO, "Input/output error"), "cannot be read: Input/output"),
        (NotImplementedError("That compression method"), "version or kind"),
        (RuntimeError("Unable to allocate memory"), "memory that is free"),
    ],
)
def test_a_failure_that_is_not_the_files(workbook, monkeypatch, error, cause):
    def fail(*_):
        raise error

    path = workbook(ROWS)
    monkeypatch.setattr(ZipFile, "open", fail)
    with pytest.raises(Refusal, match=cause):
        read(path)
