"""Every table in these tests is synthetic."""

import pytest
import xlsxwriter

from mvlr_engine.reading import ImportSettings, load


@pytest.fixture
def opened(tmp_path):
    """Save text or bytes as a file, and read it."""

    def save_and_load(content, name="table.csv", **settings):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path, ImportSettings(**settings))

    return save_and_load


@pytest.fixture
def workbook(tmp_path):
    """Save sheets of rows as xlsx. `finish` may do more to the last sheet."""

    def save(rows=None, finish=None, options=None, **sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd", **(options or {})}) as book:
            for name, content in (sheets or {"Data": rows}).items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(content):
                    sheet.write_row(number, 0, row)
            if finish:
                finish(sheet)
        return path

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """Send small files down the path that large ones take."""
    monkeypatch.setattr("mvlr_engine.reading.formats.text.decoding.HEAD_BYTES", 256)
    monkeypatch.setattr("mvlr_engine.reading.formats.text.decoding.BLOCK_BYTES", 2048)
    monkeypatch.setattr("mvlr_engine.reading.formats.workbook.xlsx.RUN_BYTES", 2048)
    monkeypatch.setattr("mvlr_engine.reading.formats.workbook.archive.CHUNK_BYTES", 1024)
