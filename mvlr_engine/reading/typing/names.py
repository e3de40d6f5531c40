"""Column names that are trimmed, distinct and never blank."""

from collections import Counter
from collections.abc import Sequence

from mvlr_engine.reading.settings import column_letters
from mvlr_engine.reading.typing.levels import tidy
from mvlr_engine.support.notes import Note, listed


def distinct_names(given: Sequence[str], positions: Sequence[int]) -> tuple[list[str], list[Note]]:
    """A blank name becomes its column's letter, and a repeated one is numbered."""
    given = [tidy(name) for name in given]
    taken = set(given)
    if len(taken) == len(given) and "" not in taken:
        return given, []
    names: list[str] = []
    copies: Counter[str] = Counter()
    unnamed: list[str] = []
    repeated: list[str] = []
    for name, position in zip(given, positions, strict=True):
        stem = new = name or f"Column {column_letters(position)}"
        copies[stem] += 1
        if not name or copies[stem] > 1:
            while new in taken:
                copies[stem] += copies[stem] == 1 or new != stem
                new = f"{stem} ({copies[stem]})"
            (repeated if name else unnamed).append(new)
        taken.add(new)
        names.append(new)
    notes = [
        Note(f"{opening}: {listed([f'“{name}”' for name in changed])}.", changed[0], anonymous=f"{opening}.")
        for opening, changed in (
            ("Repeated column names were numbered", repeated),
            ("Columns with a blank header were named by their letters", unnamed if any(given) else []),
        )
        if changed
    ]
    return names, notes
