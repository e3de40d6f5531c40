"""How a file is to be read, and how it was read."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, NamedTuple

from mvlr_engine.dataset import Dataset
from mvlr_engine.support.notes import Refusal

ALIGNED = " "
CODES, CATEGORY, NOT = "codes:", "category:", "not "
DATE_ORDERS = ("DMY", "MDY", "YMD")
DECIMAL_MARKS = (".", ",")


class Area(NamedTuple):
    """Part of a sheet: row numbers from 1 and column positions from 0."""

    rows: range
    columns: range


@dataclass(frozen=True)
class ImportSettings:
    """What the user has chosen. None means "work it out"."""

    sheet: str | None = None
    header_row: int | None = None
    """The row's number in the spreadsheet, or 0 if there is no header."""
    cell_range: str | None = None
    delimiter: str | None = None
    """One character. A space stands for aligned or space-separated text."""
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    missing_codes: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    """The `put_back` keys of the notes that the user has reversed. One such as “decimal:,” stands for a setting."""

    def __post_init__(self) -> None:
        for name in ("missing_codes", "keep"):
            items = getattr(self, name)
            if not isinstance(items, list | tuple) or not all(type(item) in (str, int, float) for item in items):
                raise Refusal(f"The import setting “{name}” must be a list of texts.")
            object.__setattr__(self, name, tuple(map(str, items)))
        for key in self.keep:
            if setting := re.fullmatch(r"(decimal|date_order):(.+)|(header_row):([0-9]+)", key):
                object.__setattr__(self, setting[1] or setting[3], setting[2] or int(setting[4]))
                object.__setattr__(self, "keep", tuple(other for other in self.keep if other != key))
        for name in ("sheet", "cell_range", "delimiter", "encoding"):
            if not isinstance(getattr(self, name), str | None):
                raise Refusal(f"The import setting “{name}” must be text.")
        if self.header_row is not None and (type(self.header_row) is not int or self.header_row < 0):
            raise Refusal("The header row must be a row number, or 0 if there is no header.")
        if self.delimiter is not None and not re.fullmatch(r'(?![0-9A-Za-z"])[\t\x1f-~]', self.delimiter):
            raise Refusal("The delimiter must be one character, such as a comma, a semicolon, a tab or a space.")
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise Refusal("The decimal mark must be a point or a comma.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise Refusal("The date order must be DMY, MDY or YMD.")
        if self.encoding is not None:
            try:
                codecs.getincrementaldecoder(self.encoding)
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise Refusal(f"“{self.encoding}” is not a known encoding.") from None
        self.area()

    def choosing(self, key: str) -> "ImportSettings":
        return replace(self, keep=(*(other for other in self.keep if other not in (key, opposite(key))), key))

    def decides(self, key: str, default: bool) -> bool:
        return key in self.keep or (default and opposite(key) not in self.keep)

    def area(self) -> Area | None:
        """The cells that `cell_range` names."""
        if self.cell_range is None:
            return None
        corner = r"([A-Z]{1,3})([1-9][0-9]{0,8})"
        match = re.fullmatch(f"{corner}:{corner}", re.sub(r"[\s$]", "", self.cell_range.upper()))
        if not match:
            raise Refusal(f"“{self.cell_range}” is not a range of cells. Give two corners, as in B3:F120.")
        left, right = sorted(map(column_position, match.group(1, 3)))
        top, bottom = sorted(map(int, match.group(2, 4)))
        return Area(range(top, bottom + 1), range(left, right + 1))

    def to_json(self) -> dict[str, Any]:
        """The settings that the user has chosen."""
        chosen = {name: value for name, value in asdict(self).items() if value not in (None, ())}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in chosen.items()}

    @classmethod
    def from_json(cls, chosen: object) -> "ImportSettings":
        if not isinstance(chosen, Mapping):
            raise Refusal("The import settings must be a set of named values.")
        for name in chosen.keys() - {field.name for field in fields(cls)}:
            raise Refusal(f"There is no import setting named “{name}”.")
        return cls(**chosen)


AUTOMATIC = ImportSettings()


@dataclass(frozen=True)
class Reading:
    """A table, and how it was read."""

    data: Dataset
    found: ImportSettings
    """The settings that were used; None where one does not apply."""
    sheets: tuple[str, ...]
    summary: str
    guessed: frozenset[str] = frozenset()
    """The names of the settings that nothing in the file settled."""


def opposite(key: str) -> str:
    """The key of the other answer to a question."""
    return key.removeprefix(NOT) if key.startswith(NOT) else NOT + key


def codes_key(column: str) -> str:
    """In `keep`, this has a column read as a category, exactly as spelt. With CATEGORY, the usual rules apply."""
    return CODES + column


def column_position(letters: str) -> int:
    """0 for 'A', 26 for 'AA'."""
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def column_letters(position: int) -> str:
    """'A' for 0, 'AA' for 26."""
    rest, last = divmod(position, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
