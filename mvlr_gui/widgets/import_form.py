"""The import settings. Each starts on “Automatic”, and says what that found."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from mvlr_engine.reading import ImportSettings, Reading
from mvlr_engine.support.notes import Refusal
from mvlr_gui.widgets.controls import Choice, Text, entry

ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western (Windows)": "cp1252",
    "Western (Mac)": "mac-roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Thai": "cp874",
    "Japanese": "cp932",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "big5",
    "Korean": "cp949",
}
LISTS: dict[str, tuple[str, Mapping[str, str]]] = {
    "sheet": ("Sheet", {}),
    "delimiter": ("Delimiter", {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Spaces": " ", "Bar |": "|"}),
    "decimal": ("Decimal mark", {"Point, 1.5": ".", "Comma, 1,5": ","}),
    "date_order": ("Date order", {"Day first": "DMY", "Month first": "MDY", "Year first": "YMD"}),
    "encoding": ("Encoding", ENCODINGS),
}
COLUMNS = 4


class ImportForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._keep: tuple[str, ...] = ()
        self._values: dict[str, list[str | None]] = {}
        self.lists = {key: Choice(label, picked=lambda _: self.edited.emit()) for key, (label, _) in LISTS.items()}
        self.header_row = entry("Header row (0 for none)")
        self.cell_range, self.missing_codes = (
            entry("Range", "All, or B3:F120"),
            entry("Missing-value codes", "-999; n.d."),
        )
        typed = (self.header_row, self.cell_range, self.missing_codes)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 2)
        grid.setVerticalSpacing(2)
        sheet, *lists = self.lists.values()
        for place, field in enumerate([sheet, *typed, *lists]):
            row, column = divmod(place, COLUMNS)
            grid.addWidget(Text(field.accessibleName(), "muted"), 2 * row, column)
            grid.addWidget(field, 2 * row + 1, column)
            grid.setColumnStretch(column, 1)
        for field in typed:
            field.textEdited.connect(self.edited)

    def show_settings(self, chosen: ImportSettings, reading: Reading | None) -> None:
        self._keep = chosen.keep
        for key, choice in self.lists.items():
            value, found = getattr(chosen, key), getattr(reading.found, key) if reading else None
            offered = {name: name for name in reading.sheets} if reading and key == "sheet" else LISTS[key][1]
            names = {code: name for name, code in offered.items()}
            if value is not None:
                names.setdefault(value, value)
            automatic = f"Automatic: {names.get(found, found)}" if found and value is None else "Automatic"
            self._values[key] = [None, *names]
            choice.offer([automatic, *names.values()])
            choice.setCurrentIndex(self._values[key].index(value))
            choice.setEnabled(reading is None or found is not None or key in ("decimal", "date_order"))
        header = reading.found.header_row if reading else None
        self.header_row.setPlaceholderText("Automatic" if header is None else f"Automatic: {header or 'none'}")
        texts = (
            "" if chosen.header_row is None else str(chosen.header_row),
            chosen.cell_range,
            "; ".join(chosen.missing_codes),
        )
        for field, text in zip((self.header_row, self.cell_range, self.missing_codes), texts, strict=True):
            if not field.hasFocus():
                field.setText(text or "")

    def settings(self) -> ImportSettings:
        """Raises a Refusal if a typed setting makes no sense."""
        header = self.header_row.text().strip()
        if header and not header.isdecimal():
            raise Refusal("The header row must be a row number, or 0 if there is no header.")
        picked: dict[str, Any] = {key: self._values[key][choice.currentIndex()] for key, choice in self.lists.items()}
        codes = self.missing_codes.text().replace(", ", ";").split(";")
        return ImportSettings(
            header_row=int(header) if header else None,
            cell_range=self.cell_range.text().strip() or None,
            missing_codes=tuple(filter(None, map(str.strip, codes))),
            keep=self._keep,
            **picked,
        )
