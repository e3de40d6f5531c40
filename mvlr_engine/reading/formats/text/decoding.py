"""The bytes of a text file, as blocks of whole lines in UTF-8."""

import codecs
import locale
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from mvlr_engine.reading.background import READING
from mvlr_engine.reading.limits import MOST_LINE_BYTES, check_size
from mvlr_engine.support.notes import Refusal, anonymous_note
from mvlr_engine.support.progress import checkpoint

BLOCK_BYTES = 1 << 21
HEAD_BYTES = 1 << 15
HEAD_LINES = 40
ENCODING_SAMPLE_BYTES = 1 << 17

_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")


class TextSource:
    def __init__(self, file: BinaryIO, encoding: str | None) -> None:
        self._file = file
        self.lines, sample = self._survey()
        self.size = file.tell()
        self.encoding = codecs.lookup(encoding or (_detected(sample) if sample else "utf-8")).name
        self.encoding_name = re.sub(r"^CP(?=125)", "Windows-", self.encoding.upper().removesuffix("-SIG"))
        self.notes = []
        if not encoding and not self.encoding.startswith("utf"):
            text = f"The text was read in the {self.encoding_name} encoding. If its letters look wrong, choose another"
            self.notes.append(anonymous_note(text + " in the import settings."))

    def _survey(self) -> tuple[int, bytes]:
        """Count the lines, and gather the parts that are not plain ASCII, however late they come."""
        self._file.seek(0)
        lines, sample = 1, b""
        while block := self._file.read(BLOCK_BYTES // 8):
            checkpoint(READING)
            lines += count_of(b"\n", block) or block.count(b"\r")
            check_size(lines - 2, 1)
            if len(sample) < ENCODING_SAMPLE_BYTES and not block.isascii() and (first := _BEYOND_ASCII.search(block)):
                start = block.rfind(b"\n", 0, first.start()) + 1 if self._file.tell() > len(block) else 0
                # Whole lines, so that no letter is cut in two.
                block += (rest := self._file.readline(MOST_LINE_BYTES))
                lines += rest.endswith(b"\n")
                sample += block[start : block.find(b"\n", first.start() + ENCODING_SAMPLE_BYTES) + 1 or None]
        return lines, sample

    def blocks(self) -> Iterator[tuple[bytes, float]]:
        """Blocks that end in a line feed, each with the fraction read. The first is short, for a close look."""
        rest, size, fewest_lines = b"", HEAD_BYTES, HEAD_LINES
        self._file.seek(0)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        while True:
            checkpoint(READING, done := self._file.tell() / max(self.size, 1))
            raw = self._file.read(size if fewest_lines else self._to_line_end(size))
            block = rest + self._recoded(raw, decoder)
            if codecs.BOM_UTF8[:1] in block:  # joined files have one in the middle, too
                block = block.replace(codecs.BOM_UTF8, b"")
            if not raw:
                if block:
                    yield _with_line_feeds(block).removesuffix(b"\n") + b"\n", done
                return
            if fewest_lines and len(block) < MOST_LINE_BYTES and _with_line_feeds(block).count(b"\n") < fewest_lines:
                rest = block
                continue
            end = _end_of_last_record(block) if len(raw) >= size else 0
            if end:
                yield _with_line_feeds(block[:end]), done
                size, fewest_lines = BLOCK_BYTES, 0
            elif len(block) > 2 * MOST_LINE_BYTES:
                raise Refusal("The file has a line that is too long for a row of a table.")
            rest = block[end:]

    def _to_line_end(self, size: int) -> int:
        """A little more than `size`. A block that is read up to a line's end need not be cut and copied."""
        start = self._file.tell()
        self._file.seek(start + size)
        size += len(self._file.readline(HEAD_BYTES))
        self._file.seek(start)
        return size

    def _recoded(self, raw: bytes, decoder: codecs.IncrementalDecoder) -> bytes:
        is_utf8 = self.encoding.startswith("utf-8")
        if not (is_utf8 and raw.isascii() and not decoder.getstate()[0]):
            try:
                text = decoder.decode(raw, not raw)
                raw = raw if is_utf8 else text.encode()
            except ValueError:
                raise Refusal(
                    f"The text is not in the {self.encoding_name} encoding. Choose its encoding in the import settings."
                ) from None
        # Old programs pad their fields with NUL and end their files with Ctrl-Z.
        return raw.replace(b"\0", b"").removesuffix(b"\x1a") if b"\0" in raw or raw.endswith(b"\x1a") else raw


def count_of(octet: bytes, block: bytes) -> int:
    """Several times as fast as `bytes.count`, and other threads run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(octet)))


def _detected(sample: bytes) -> str:
    import chardet

    local = codecs.lookup(locale.getencoding()).name
    page = local if re.fullmatch(r"cp(125\d|874|932|949|950)|gbk", local) else "cp1252"
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", page]
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=encodings, no_match_encoding=page)
    if not found["encoding"]:
        raise Refusal("The file is not a spreadsheet or plain text. If it is text, choose its encoding and try again.")
    return found["encoding"] if found["encoding"].lower().startswith("utf") else page


def _with_line_feeds(block: bytes) -> bytes:
    """Leave Windows line ends, which every parser takes, but not a bare carriage return."""
    if b"\r" not in block:
        return block
    octets = np.frombuffer(block, np.uint8)
    returns = np.flatnonzero(octets[:-1] == ord("\r"))
    if (octets[returns + 1] == ord("\n")).all() and not block.endswith(b"\r"):
        return block
    return block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _end_of_last_record(block: bytes) -> int:
    """The last line end that is outside quotes; or, as a stray quote can hide all those, simply the last."""
    separator = b"\n" if b"\n" in block else b"\r"
    last = end = block.rfind(separator, 0, None if separator == b"\n" else -1) + 1
    quotes = count_of(b'"', block) - block.count(b'"', end) if b'"' in block else 0
    for _ in range(200):
        if quotes % 2 == 0 and end:
            return end
        earlier = block.rfind(separator, 0, max(end - 1, 0)) + 1
        quotes -= block.count(b'"', earlier, end)
        end = earlier
    return last
