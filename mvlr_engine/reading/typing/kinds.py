"""Whether a column is numbers, dates or a category, and which of its cells are missing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mvlr_engine.dataset import Column, Kind, number_text
from mvlr_engine.reading.background import CHECKING, paced, steps
from mvlr_engine.reading.limits import CELLS_SHOWN
from mvlr_engine.reading.settings import DECIMAL_MARKS, ImportSettings, codes_key
from mvlr_engine.reading.typing.conventions import Attempt, Conventions
from mvlr_engine.reading.typing.levels import category
from mvlr_engine.reading.typing.markers import is_detection_limit
from mvlr_engine.reading.typing.numbers import parse_number
from mvlr_engine.reading.typing.tally import Tally
from mvlr_engine.support.arrays import Floats, Mask
from mvlr_engine.support.notes import Note, counted
from mvlr_engine.support.progress import checkpoint

MOST_UNREADABLE = 0.2
FEW_VALUES = 8
MOST_CODES = 40
CODES_STUDIED = 300
LIKELY_CODES = (-99, -999, -9999, -99999, 999, 9999, 99999)
SERIAL_DATES = (20_000, 60_000)  # 1954 to 2064, as a spreadsheet counts days

_TENTH_SECTION = re.compile(r"[0-9]+\.[1-9]0")
_INFINITY = re.compile(r"-?inf")
_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])", re.IGNORECASE)


@dataclass
class TypedColumns:
    columns: list[Column] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    conventions: Counter[str] = field(default_factory=Counter)
    guessed: frozenset[str] = frozenset()

    def commonest(self, choices: Sequence[str]) -> str | None:
        """Which of these decimal marks or date orders most columns were read with."""
        return max(filter(self.conventions.get, choices), key=self.conventions.__getitem__, default=None)


def type_columns(tallies: Sequence[Tally], settings: ImportSettings, parsed_with: str | None = None) -> TypedColumns:
    conventions = Conventions(tallies, settings, parsed_with)
    chosen = [_choose_kind(tally, conventions) for [tally] in steps(tallies, 1)]
    markers_in_use = {
        tally.texts[code].strip().lower()
        for tally, (kind, _) in zip(tallies, chosen, strict=True)
        if kind is not Kind.CATEGORY
        for code in np.flatnonzero(tally.markers() & (tally.counts() > 0)).tolist()
    }
    typed = TypedColumns(guessed=frozenset(conventions.guessed))
    for done, (tally, (kind, attempt)) in enumerate(zip(tallies, chosen, strict=True)):
        checkpoint(CHECKING, done / len(tallies))
        if kind is Kind.CATEGORY:
            column, notes = _text_column(tally.as_texts(), settings, markers_in_use)
        else:
            column, notes = value_column(tally, kind, attempt, settings)
            notes += _code_notes(tally) if kind is Kind.NUMBER else []
        typed.columns.append(column)
        typed.notes += attempt.notes + notes
        typed.conventions.update(filter(None, [attempt.convention]))
    return typed


def _absent(tally: Tally, settings: ImportSettings) -> Mask:
    return tally.markers() | _coded_missing(tally, settings)


def _coded_missing(tally: Tally, settings: ImportSettings) -> Mask:
    codes = {code.strip() for code in settings.missing_codes}
    if not codes:
        return np.zeros(len(tally.texts), bool)
    return np.fromiter((text.strip() in codes for text in paced(tally.texts)), bool, len(tally.texts))


def _choose_kind(tally: Tally, conventions: Conventions) -> tuple[Kind, Attempt]:
    if codes_key(tally.name) in conventions.settings.keep:
        return Kind.CATEGORY, Attempt(np.empty(0))
    present = ~_absent(tally, conventions.settings)
    total = tally.count(present) + tally.parsed_count
    notes = []
    for kind, read in ((Kind.NUMBER, conventions.numbers), (Kind.DATE, conventions.dates)):
        attempt = read(tally)
        unreadable = present & np.isnan(attempt.values)
        bad = tally.count(unreadable) + (tally.parsed_count if kind is Kind.DATE else 0)
        if not bad or _are_slips(tally, attempt, unreadable, bad / total):
            return kind, attempt
        if 3 * (total - bad) >= total:
            text = f"“{tally.name}” was read as a category, because {bad:,} of its {total:,} cells are not {kind}s" + (
                f", such as {tally.examples(unreadable, 2)}." if tally.count(unreadable) else "."
            )
            notes.append(tally.note(text, unreadable))
    return Kind.CATEGORY, Attempt(np.empty(0), notes[:1])


def _are_slips(tally: Tally, attempt: Attempt, unreadable: Mask, share: float) -> bool:
    """Whether the unreadable cells are faults among values, and not levels in their own right."""
    if tally.count(unreadable) == 1 and share <= 1 / 3:
        return True
    faults = np.flatnonzero(unreadable & (tally.counts() > 0)).tolist()
    if len(faults) and all(_INFINITY.fullmatch(tally.texts[code]) for code in faults):
        return True
    if share > 0.5 or not len(faults):
        return share <= MOST_UNREADABLE
    if all(is_detection_limit(tally.texts[code]) for code in paced(faults)):
        return True
    sample = attempt.values if tally.values is None else np.append(attempt.values, tally.values[:10_000])
    # In a column such as 0, 1, 2, 3+ the odd one out is a level.
    few = len(np.unique(sample[np.isfinite(sample)][:10_000])) <= FEW_VALUES
    return share <= (MOST_UNREADABLE / 4 if few and len(faults) < tally.count(unreadable) else MOST_UNREADABLE)


def value_column(tally: Tally, kind: Kind, attempt: Attempt, settings: ImportSettings) -> tuple[Column, list[Note]]:
    """A number or date column, in which the cells that do not fit are missing."""
    if kind is Kind.DATE and tally.parsed_count:
        tally = tally.as_texts()
        attempt.values = np.append(attempt.values, np.full(len(tally.texts) - len(attempt.values), np.nan))
    coded = _coded_missing(tally, settings)
    unreadable = np.isnan(attempt.values) & ~tally.markers() & ~coded
    values = tally.filled(np.where(coded, np.nan, attempt.values))
    notes, cells = [], {}
    if count := tally.count(unreadable):
        rows, codes = tally.rows(unreadable)
        cells = {row: tally.texts[code].strip() for row, code in zip(paced(rows.tolist()), codes.tolist(), strict=True)}
        verb = f"is not a {kind} and counts" if count == 1 else f"are not {kind}s and count"
        text = f"In “{tally.name}”, {counted(count, 'cell')} {verb} as missing: {tally.examples(unreadable)}."
        notes.append(tally.note(text, unreadable))
    if settings.missing_codes:
        rows = tally.rows(coded)[0]
        if kind is Kind.NUMBER:
            mark = DECIMAL_MARKS.index(attempt.convention or ".")
            numbers = [number[:2] for number in map(parse_number, settings.missing_codes) if number]
            matching = np.isin(values, [pair[1 - mark] if np.isnan(pair[mark]) else pair[mark] for pair in numbers])
            values = np.where(matching, np.nan, values) if matching.any() else values
            rows = np.union1d(rows, np.flatnonzero(matching))
        notes += _missing_code_notes(tally.name, rows)
    if kind is Kind.NUMBER:
        notes += _doubts(tally.name, values)
    return Column(tally.name, kind, values, unreadable=cells), notes


def _missing_code_notes(name: str, rows: np.ndarray) -> list[Note]:
    text = f"In “{name}”, missing-value codes were found in {counted(len(rows), 'cell')}."
    return [Note(text, name, tuple(rows[:CELLS_SHOWN].tolist()))] if len(rows) else []


def spelt_as_codes(tally: Tally) -> Mask:
    """The texts whose zeros may matter: 007, or 1.10 beside 1.1 among a few values."""
    used = np.flatnonzero(tally.counts())[:CODES_STUDIED].tolist()
    texts = [tally.texts[code] for code in used]
    few = set(texts) if len(used) <= MOST_CODES else set()
    spelt = np.zeros(len(tally.texts), bool)
    spelt[used] = [text.isdigit() and text != "0" and text[0] == "0" for text in texts]
    spelt[used] |= np.array([text[:-1] in few and bool(_TENTH_SECTION.fullmatch(text)) for text in texts], bool)
    return spelt


def _code_notes(tally: Tally) -> list[Note]:
    if not (spelt := spelt_as_codes(tally)).any():
        return []
    text = (
        f"In “{tally.name}”, {tally.examples(spelt, 2)} lost a zero in being read as a number. "
        "If the column holds codes, put it back as a category."
    )
    return [tally.note(text, spelt, codes_key(tally.name))]


def _doubts(name: str, values: Floats) -> list[Note]:
    """Numbers that may not be what they seem. They are left as they are."""
    sample = values[:CELLS_SHOWN]
    sample = sample[~np.isnan(sample)]
    if not len(sample):
        return []
    lowest, highest = sample.min(), sample.max()
    if _DATE_NAME.search(name) and SERIAL_DATES[0] < lowest and highest < SERIAL_DATES[1]:
        text = f"“{name}” was read as numbers. If they are a spreadsheet's serial dates, change its kind to date."
        return [Note(text, name)]
    for code in (lowest, highest):
        if code in LIKELY_CODES and 0 < 3 * np.abs(sample[sample != code]).max(initial=0) < abs(code):
            text = (
                f"“{name}” holds {number_text(code)}, far from its other values. If that means “missing”, "
                "add it to the missing-value codes in the import settings."
            )
            return [Note(text, name, tuple(np.flatnonzero(values == code)[:CELLS_SHOWN].tolist()))]
    return []


def _text_column(tally: Tally, settings: ImportSettings, markers_in_use: set[str]) -> tuple[Column, list[Note]]:
    coded = _coded_missing(tally, settings)
    markers = tally.markers() & (tally.counts() > 0) & ~coded
    key = f"markers:{tally.name}"
    kept_as_levels = np.zeros_like(markers)
    for code in np.flatnonzero(markers).tolist():
        text = tally.texts[code].strip()
        # NA may be North America, and - may be the opposite of +, unless the number columns use them too.
        doubtful = text.lower() in ("na", "nan", "nat", "null", "-", "--") and text != "NaN"
        markers[code] = bool(text) and key not in settings.keep and (not doubtful or text.lower() in markers_in_use)
        kept_as_levels[code] = doubtful and not markers[code] and key not in settings.keep
    column, notes = category(tally, markers | coded, settings.keep)
    if markers.any():
        cells = counted(tally.count(markers), "cell")
        text = f"In “{tally.name}”, {tally.examples(markers)} was taken to mean “missing” ({cells})."
        notes.append(tally.note(text, markers, key))
    if kept_as_levels.any():
        text = (
            f"In “{tally.name}”, {tally.examples(kept_as_levels)} was kept as a level. If it means "
            "“missing”, add it to the missing-value codes in the import settings."
        )
        notes.append(tally.note(text, kept_as_levels))
    return column, notes + (_missing_code_notes(tally.name, tally.rows(coded)[0]) if coded.any() else [])
