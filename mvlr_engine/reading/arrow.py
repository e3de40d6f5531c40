"""Arrow's arrays as NumPy's, by their buffers: Arrow's own conversion would import pandas."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mvlr_engine.reading.background import steps
from mvlr_engine.reading.cells import Cells, coded
from mvlr_engine.support.arrays import Codes, Floats, Indices


def _values(array: Any, dtype: DTypeLike, null: float) -> NDArray[Any]:
    if not len(array):
        return np.empty(0, dtype)
    validity, data = array.buffers()
    stop = array.offset + len(array)
    values = np.frombuffer(data, dtype, stop)[array.offset :]
    if not array.null_count:
        return values
    valid = np.unpackbits(np.frombuffer(validity, np.uint8), count=stop, bitorder="little")[array.offset :]
    return np.where(valid, values, null)


def doubles(array: Any) -> Floats:
    return _values(array, np.float64, np.nan)


def sorted_distinct(texts: Sequence[str]) -> tuple[Indices, Codes]:
    """In code-point order, where to find each distinct text; and each text's place in that order."""
    import pyarrow as pa
    import pyarrow.compute as pc

    encoded = [text for step in steps(texts, 50_000) for text in map(str.encode, step)]
    ends = np.cumsum(np.fromiter(map(len, chain([b""], encoded)), np.int64))
    array = pa.Array.from_buffers(
        pa.large_binary(), len(texts), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    )
    places = (_values(pc.rank(array, tiebreaker="dense"), np.uint64, 0) - 1).astype(np.int32)
    firsts = np.empty(places.max() + 1, np.intp)
    firsts[places] = np.arange(len(places))
    return firsts, places


def text_cells(array: Any, text: Callable[[Any], str]) -> Cells:
    """Cells from a dictionary array with 32-bit indices."""
    return Cells(coded(_values(array.indices, np.int32, -1) + 1), ["", *map(text, array.dictionary.to_pylist())])
