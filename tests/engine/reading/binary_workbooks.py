"""Small ods, xls and xlsb workbooks, written record by record from the formats' specifications."""

import struct
from zipfile import ZIP_DEFLATED, ZipFile

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _texts(rows):
    return [cell for row in rows for cell in row if isinstance(cell, str)]


def open_document(path, rows, more=""):
    def cell(value):
        kind = 'string"' if isinstance(value, str) else f'float" office:value="{value}"'
        return f'<table:table-cell office:value-type="{kind}><text:p>{value}</text:p></table:table-cell>'

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = f'<office:spreadsheet><table:table table:name="S">{table}{more}</table:table></office:spreadsheet>'
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    return path


def xlsb(path, rows, merged=()):
    """`merged` holds (top, bottom, left, right), counted from 0."""

    def varying(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varying(number >> 7)

    def record(kind, body=b""):
        return varying(kind) + varying(len(body)) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    texts = list(dict.fromkeys(_texts(rows)))
    sheet = [record(129), record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)), record(145)]
    for number, row in enumerate(rows):
        sheet.append(record(0, struct.pack("<I", number) + bytes(13)))
        for at, cell in enumerate(row):
            if isinstance(cell, str):
                sheet.append(record(7, struct.pack("<3I", at, 0, texts.index(cell))))
            elif cell is not None:
                sheet.append(record(5, struct.pack("<2Id", at, 0, cell)))
    merges = [record(176, struct.pack("<4I", *corners)) for corners in merged]
    sheet += [record(146), record(177, struct.pack("<I", len(merges))), *merges, record(178), record(130)]
    shared = [record(159, struct.pack("<2I", len(_texts(rows)), len(texts)))]
    shared += [*(record(19, b"\0" + wide(text)) for text in texts), record(160)]
    book = [record(131), record(143), record(156, struct.pack("<2I", 0, 1) + wide("rId1") + wide("Data"))]
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", link.format(f"{LINKS}/officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/workbook.bin", b"".join([*book, record(144), record(157, bytes(26)), record(132)]))
        archive.writestr("xl/_rels/workbook.bin.rels", link.format(f"{LINKS}/worksheet", "worksheets/sheet1.bin"))
        archive.writestr("xl/worksheets/sheet1.bin", b"".join(sheet))
        archive.writestr("xl/sharedStrings.bin", b"".join(shared))
    return path


def xls(path, rows, merged=(), locked=False):
    """The texts must fit in one record, of 8 kB."""

    def record(kind, body=b""):
        return struct.pack("<2H", kind, len(body)) + body

    def begin(kind):
        return record(0x809, struct.pack("<2H", 0x600, kind) + bytes(12))

    texts = list(dict.fromkeys(_texts(rows)))
    shared = b"".join(struct.pack("<HB", len(text), 0) + text.encode("latin-1") for text in texts)
    head = begin(5) + (record(0x2F, struct.pack("<3H", 1, 1, 1) + bytes(48)) if locked else b"")
    tail = record(0xFC, struct.pack("<2I", len(_texts(rows)), len(texts)) + shared) + record(0x0A)
    stream = [head, record(0x85, struct.pack("<IH2B", len(head) + 16 + len(tail), 0, 4, 0) + b"Data"), tail, begin(16)]
    for number, row in enumerate(rows):
        for at, cell in enumerate(row):
            if isinstance(cell, str):
                stream.append(record(0xFD, struct.pack("<3HI", number, at, 0, texts.index(cell))))
            elif cell is not None:
                stream.append(record(0x203, struct.pack("<3Hd", number, at, 0, cell)))
    stream += [*(record(0xE5, struct.pack("<5H", 1, *corners)) for corners in merged), record(0x0A)]
    path.write_bytes(_compound_file(b"".join(stream)))
    return path


def _compound_file(stream):
    """Sectors of 512 bytes: the stream, the directory, and then the table that chains them."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    count = max(8, -(-len(stream) // 512))
    tables = count // 126 + 1

    def entry(name, kind, child, start, size):
        fields = struct.pack("<H2B3I36xIQ", 2 * len(name) + 2, kind, 1, free, free, child, start, size)
        return name.encode("utf-16-le").ljust(64, b"\0") + fields

    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + struct.pack("<5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    places = range(count + 1, count + 1 + tables)
    header += struct.pack(f"<{8 + tables}I", tables, count, 0, 4096, end, 0, end, 0, *places)
    directory = entry("Root Entry", 5, 1, end, 0) + entry("Workbook", 2, free, 0, 512 * count)
    chain = [*range(1, count), end, end, *[0xFFFFFFFD] * tables]
    parts = header.ljust(512, b"\xff"), stream.ljust(512 * count, b"\0"), directory.ljust(512, b"\0")
    return b"".join(parts) + struct.pack(f"<{len(chain)}I", *chain).ljust(512 * tables, b"\xff")
