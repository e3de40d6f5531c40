"""Which delimiter a text uses: the one that leaves most of it as numbers and dates."""

import re
from collections.abc import Sequence

from mvlr_engine.reading.formats.text.aligned import SpaceSplitter, words
from mvlr_engine.reading.formats.text.splitting import DelimiterSplitter, Record, usual_length
from mvlr_engine.reading.layout.shapes import COMMENT, VALUES, shape_of
from mvlr_engine.reading.settings import ALIGNED

Splitter = DelimiterSplitter | SpaceSplitter

DELIMITER_NAMES = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", ALIGNED: "spaces"}
LINES_STUDIED = 100
CELLS_TRIED = 600


def declared_delimiter(first_line: str) -> str | None:
    """Excel's "sep=;" line."""
    match = re.fullmatch(r'"?sep=([\t!#-/:-@\[-`{-~])"?[,;\t ]*', first_line, re.IGNORECASE)
    return match[1] if match else None


def choose_splitter(lines: Sequence[str], delimiter: str | None) -> Splitter:
    filled = [line for line in lines if line.strip()]
    filled = [line for line in filled if not line.startswith(COMMENT)] or filled
    # From both ends, since a preamble can be long.
    sample = filled[:LINES_STUDIED] + filled[LINES_STUDIED:][-2 * LINES_STUDIED :]
    delimiter = delimiter or _likeliest(sample)
    if delimiter == ALIGNED:
        return SpaceSplitter(sample)
    plain = DelimiterSplitter(delimiter)
    # Line by line as well, since stray quotes may have merged most of the sample.
    width = max(usual_length(plain.split(sample)), usual_length([plain.alone(line) for line in sample[:40]]))
    return DelimiterSplitter(delimiter, width)


def _likeliest(lines: list[str]) -> str:
    candidates = {}
    for delimiter in "\t;|,":
        if any(delimiter in line for line in lines):
            records = DelimiterSplitter(delimiter).split(lines)
            width = usual_length(records)
            even = [record for record in records if len(record.cells) == width > 1]
            split = sum(len(record.cells) > 1 for record in records)
            if even and (3 * split >= len(records) or _value_share(even)):
                headed = len(records[0].cells) == width
                candidates[delimiter] = (round(_value_share(even) * split / len(records), 1), len(even), headed)
    if "," in candidates and _commas_are_in_numbers(lines):
        del candidates[","]
    best = max(candidates, key=candidates.__getitem__, default=None)
    if best and (candidates[best][0] or candidates[best][2]):
        return best
    spaced = [Record(words(line)) for line in lines]
    several = [record for record in spaced if len(record.cells) > 1]
    # One value on each line, such as "1 234" or "5 kg", is a single column, and a tab leaves it whole.
    whole = len(spaced) > 1 and len(spaced[0].cells) == 1 and _value_share([Record([line]) for line in lines]) > 0.8
    if 2 * len(several) > len(spaced) and _value_share(several) and not whole:
        return ALIGNED
    return best or "\t"


def _value_share(records: Sequence[Record]) -> float:
    """What share of the characters are in cells that are numbers or dates."""
    step = sum(len(record.cells) for record in records) // CELLS_TRIED + 1
    cells = [cell.strip() for record in records[::-step] for cell in record.cells[:CELLS_TRIED]]
    return sum(len(cell) for cell in cells if shape_of(cell) in VALUES) / max(sum(map(len, cells)), 1)


def _commas_are_in_numbers(lines: list[str]) -> bool:
    """As in one column of decimal commas under its name, or in several with spaces between them."""
    if any('"' in word or shape_of(word) not in VALUES for line in lines for word in line.split() if "," in word):
        return False
    return any("," not in line or len(line.split()) > 1 for line in lines)
