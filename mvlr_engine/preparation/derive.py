"""The menu of functions that make one column from another. Nothing that a user types is ever evaluated."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import NO_LEVEL, Column, Dataset, Derivation, Kind
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.notes import Note, Refusal, counted

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MOST_NOTED_ROWS = 5000


@dataclass(frozen=True)
class Function:
    label: str
    pattern: str
    """The new column's name, with {} for its source."""
    takes: tuple[Kind, ...]
    """Empty if it needs no source."""
    compute: Callable[[Floats], Floats]
    domain: str = ""
    """What the values are that it cannot take."""
    levels: tuple[str, ...] = ()
    inverse: Callable[[Floats], Floats] | None = None
    """Only for a rising function of one cell."""


def _lag(values: Floats) -> Floats:
    return np.append(np.nan, values[:-1])


def _month(days: Floats) -> Floats:
    months = np.floor(np.nan_to_num(days)).astype("datetime64[D]").astype("datetime64[M]").astype(int) % 12
    return np.where(np.isnan(days), np.nan, months)


_NUMBER, _DATE = (Kind.NUMBER,), (Kind.DATE,)
FUNCTIONS = {
    "log": Function("Log (natural)", "log({})", _NUMBER, np.log, "0 or less", inverse=np.exp),
    "sqrt": Function("Square root", "sqrt({})", _NUMBER, np.sqrt, "negative", inverse=lambda x: np.maximum(x, 0) ** 2),
    "centre": Function("Centre on the mean", "{} centred", _NUMBER + _DATE, np.asarray, inverse=np.asarray),
    "standardise": Function("Standardise", "{} standardised", _NUMBER + _DATE, np.asarray, inverse=np.asarray),
    "lag": Function("Value in the file's row before (lag)", "lag({})", _NUMBER, _lag),
    "difference": Function("Change from the file's row before", "diff({})", _NUMBER + _DATE, lambda x: x - _lag(x)),
    "time_index": Function("Time index (1, 2, 3 …)", "time", (), lambda x: np.arange(1.0, len(x) + 1)),
    "month": Function("Month of the year", "month({})", _DATE, _month, levels=MONTHS),
    "weekday": Function("Day of the week", "weekday({})", _DATE, lambda x: (np.floor(x) + 3) % 7, levels=WEEKDAYS),
}


def derive(data: Dataset, name: str, function: str, source: str | None) -> tuple[Column, Note | None]:
    """The new column, with its constants taken from `data`, and a note of any values it could not take."""
    if function not in FUNCTIONS:
        raise Refusal(f"There is no function “{function}”. The functions are {', '.join(FUNCTIONS)}.")
    values = _source_values(data, function, source)
    centre, scale = 0.0, 1.0
    if function in ("centre", "standardise"):
        present = values[~np.isnan(values)]
        if len(present) < 2 or present.min() == present.max():
            raise Refusal(f"{source} does not vary, so it cannot be centred or standardised.")
        centre, scale = float(present.mean()), float(present.std(ddof=1)) if function == "standardise" else 1.0
    column = rebuild(name, Derivation(function, source, centre, scale), values)
    domain = FUNCTIONS[function].domain
    lost = np.flatnonzero(np.isnan(column.values) & ~np.isnan(values)) if domain else np.empty(0, int)
    text = f"{name} is missing in {counted(len(lost), 'row')} where {source} is {domain}."
    return column, Note(text, name, tuple(lost[:MOST_NOTED_ROWS].tolist())) if len(lost) else None


def rebuild(name: str, derivation: Derivation, values: Floats) -> Column:
    """The derived column for any values of its source, with the constants that it was made with."""
    function = FUNCTIONS[derivation.function]
    with np.errstate(all="ignore"):
        made = (function.compute(values) - derivation.centre) / derivation.scale
    made[np.isinf(made)] = np.nan
    if function.levels:
        codes = np.nan_to_num(made, nan=NO_LEVEL).astype(np.int32)
        return Column(name, Kind.CATEGORY, codes, function.levels, derivation=derivation)
    return Column(name, Kind.NUMBER, made, derivation=derivation)


def undo(derivation: Derivation, values: Floats) -> Floats | None:
    """Values back in the source's units, if the function has an inverse."""
    inverse = FUNCTIONS[derivation.function].inverse
    with np.errstate(over="ignore"):
        return None if inverse is None else inverse(values * derivation.scale + derivation.centre)


def free_name(data: Dataset, function: str, source: str | None) -> str:
    """The usual name for a derived column, numbered if that is taken."""
    name = FUNCTIONS[function].pattern.format(source)
    return next(each for each in (name, *(f"{name} {i}" for i in range(2, len(data.columns) + 3))) if each not in data)


def _source_values(data: Dataset, function: str, source: str | None) -> Floats:
    takes = FUNCTIONS[function].takes
    if not takes:
        return np.zeros(len(data))
    column = data[source or ""]
    if column.kind not in takes:
        raise Refusal(f"“{FUNCTIONS[function].label}” needs a {takes[0]} column, and {source} is a {column.kind}.")
    return column.values
