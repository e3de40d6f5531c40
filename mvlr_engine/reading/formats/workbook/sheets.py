"""Which sheet of a workbook to read: the one that is named, or else the first that holds a table."""

import re
from dataclasses import replace

from mvlr_engine.reading.formats.workbook.calamine import Workbook
from mvlr_engine.reading.layout.body import Layout, lay_out
from mvlr_engine.reading.limits import NoData, no_data, refusing_damage
from mvlr_engine.reading.settings import ImportSettings, Reading
from mvlr_engine.reading.tables import reading_from_layout
from mvlr_engine.support.notes import Note, Refusal, listed

_FRONT_MATTER = re.compile(r"(?i)index|(table of )?contents|toc|inhalt\w*|sommaire|read ?me|about|notes|cover|codebook")


def read_workbook(book: Workbook, settings: ImportSettings, name: str, kind: str) -> Reading:
    if settings.sheet is None:
        sheet, layout = _first_table(book, settings)
    else:
        sheet = _named(book, settings.sheet)
        layout = _layout(book, sheet, settings)
    if settings.sheet is None and len(book.sheets) > 1:
        others = listed([f"“{other}”" for other in book.sheets if other != sheet])
        which = f"The sheet “{sheet}” was read."
        layout.notes.insert(0, Note(f"{which} The workbook also has {others}.", anonymous=which))
    settings = replace(settings, sheet=sheet, delimiter=None, encoding=None)
    return replace(reading_from_layout(layout, settings, name, [kind, f"sheet “{sheet}”"]), sheets=book.sheets)


def _named(book: Workbook, wanted: str) -> str:
    alike = [sheet for sheet in book.sheets if sheet.strip().casefold() == wanted.strip().casefold()]
    if not alike:
        sheets = listed([f"“{sheet}”" for sheet in book.sheets], 12)
        raise Refusal(f"The workbook has no sheet named “{wanted}”. It has {sheets}.")
    return wanted if wanted in alike else alike[0]


def _layout(book: Workbook, sheet: str, settings: ImportSettings) -> Layout:
    with refusing_damage("workbook"):
        grid = book.grid(sheet)
    try:
        return lay_out(grid, settings)
    except NoData:
        raise no_data(f"The {'range' if settings.cell_range else 'sheet'} “{settings.cell_range or sheet}”") from None


def _first_table(book: Workbook, settings: ImportSettings) -> tuple[str, Layout]:
    """The first sheet that holds a table, passing over covers and contents; failing that, the one with most in it."""
    passed: list[tuple[str, Layout]] = []
    for sheet in sorted(book.sheets, key=lambda sheet: sheet in book.hidden):
        try:
            layout = _layout(book, sheet, settings)
        except NoData:
            continue
        is_table = layout.holds_values and len(layout.grid.columns) > 1 and len(layout.body) > 2 and layout.header_row
        layout.holds_values &= not _is_index(sheet, layout, book)
        if is_table and layout.holds_values:
            return sheet, layout
        passed.append((sheet, layout))
    if not passed:
        raise no_data("The workbook")
    return max(passed, key=lambda entry: (entry[1].holds_values, len(entry[1].body) * len(entry[1].grid.columns)))


def _is_index(sheet: str, layout: Layout, book: Workbook) -> bool:
    """A sheet with no measurements, which is named as front matter is or lists the other sheets."""
    rows = [layout.grid.texts(row) for row in layout.body[:50]]
    if any(re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and text not in book.sheets for row in rows for text in row[1:]):
        return False
    others = [re.escape(other) for other in book.sheets if other != sheet and not other.isdigit()]
    listing = [found[0] for row in rows if (found := re.search(rf"\b({'|'.join(others)})\b", " ".join(row)))]
    return bool(_FRONT_MATTER.fullmatch(sheet.strip())) or 2 * len(set(listing) - {""}) >= len(rows)
