"""Turning long columns into text, a block of rows at a time, in Arrow's kernels, which release the GIL.

`pa.array` and `pa.scalar` are avoided: they import pandas, which would add a third to the time of a short batch run.
"""

from collections.abc import Callable, Sequence
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mvlr_engine.dataset import SECONDS_PER_DAY
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.blocks import in_parallel, row_blocks

Strings = Any
"""An Arrow array of text, null where a cell is empty."""


def write_rows(stream: IO[bytes], rows: range, width: int, text_of: Callable[[slice], Strings], stage: str) -> None:
    """Write `text_of(span)`, which holds a string for each row, for every block of `rows`."""
    spans = [slice(rows.start + s.start, rows.start + s.stop) for s in row_blocks(len(rows), 4 * width)]
    for text in in_parallel(lambda span: _concatenated(text_of(span)), spans, stage):
        stream.write(text)


def joined(*pieces: str | Strings) -> Strings:
    """Row by row; null where any piece is."""
    return pc.binary_join_element_wise(*(_scalar(each) if isinstance(each, str) else each for each in (*pieces, "")))


def filled(cells: Strings, text: str = "") -> Strings:
    return pc.coalesce(cells, _scalar(text))


def digits(values: NDArray[Any], decimal_comma: bool = False) -> Strings:
    """The shortest text that reads back as each number."""
    numbers = values + 0  # which turns −0 into 0
    text = _where_finite(numbers, _array(numbers)).cast(pa.large_string())
    return pc.replace_substring(text, ".", ",") if decimal_comma else text


def date_unit(days: Floats) -> str:
    """The coarsest of day, second and millisecond that loses nothing."""
    milliseconds = _milliseconds(days)
    return "ms" if (milliseconds % 1000).any() else "s" if (milliseconds % (1000 * SECONDS_PER_DAY)).any() else "D"


def dates(days: Floats, unit: str) -> Strings:
    moments = _where_finite(days, _array(_milliseconds(days))).view(pa.timestamp("ms"))
    return moments.cast(pa.date32() if unit == "D" else pa.timestamp(unit)).cast(pa.large_string())


def spelled(cells: NDArray[Any], spell: Callable[[Any], str]) -> Strings:
    """`spell(cell)` for each cell, worked out once for each distinct one."""
    values = cells.tolist()
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return picked(list(map(spell, places)), np.fromiter(map(places.__getitem__, values), np.int64, len(values)))


def picked(choices: Sequence[str], codes: NDArray[Any]) -> Strings:
    return _strings(choices).take(_array(codes))


def _milliseconds(days: Floats) -> NDArray[np.int64]:
    return np.round(np.nan_to_num(days) * SECONDS_PER_DAY * 1000).astype(np.int64)


def _concatenated(lines: Strings) -> Any:
    as_one_list = pa.LargeListArray.from_arrays(_array(np.array([0, len(lines)], np.int64)), lines)
    return pc.binary_join(as_one_list, _scalar(""))[0].as_buffer()


def _array(values: NDArray[Any]) -> Any:
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values.copy())])


def _where_finite(values: NDArray[Any], array: Any) -> Any:
    """`array`, but null where `values` is NaN or infinite."""
    return pc.if_else(pc.is_finite(_array(values)), array, pa.NA)


def _strings(texts: Sequence[str]) -> Strings:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def _scalar(text: str) -> Any:
    return _strings([text])[0]
