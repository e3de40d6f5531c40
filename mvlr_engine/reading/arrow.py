"""Arrow's arrays as NumPy's, by their buffers: Arrow's own conversion would import pandas."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mvlr_engine.reading.cells import Cells, coded
from mvlr_engine.support.arrays import Floats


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


def text_cells(array: Any, text: Callable[[Any], str]) -> Cells:
    """Cells from a dictionary array with 32-bit indices."""
    return Cells(coded(_values(array.indices, np.int32, -1) + 1), ["", *map(text, array.dictionary.to_pylist())])
