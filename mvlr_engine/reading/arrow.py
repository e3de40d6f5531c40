"""Arrow's arrays as numbers and cells.

They pass as tensors, since `Array.to_numpy` imports pandas, which would add a third to the time of a short batch run.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from mvlr_engine.reading.cells import Cells, coded
from mvlr_engine.support.arrays import Floats


def doubles(array: Any) -> Floats:
    """NaN where the array is null."""
    if not array.null_count:
        return np.asarray(np.from_dlpack(array), np.float64)
    return np.asarray(pa.record_batch([array], [""]).to_tensor(null_to_nan=True).to_numpy(), np.float64).ravel()


def text_cells(array: Any, text: Callable[[Any], str]) -> Cells:
    """Cells from a dictionary array."""
    codes = np.nan_to_num(doubles(array.indices) + 1).astype(np.int32)
    return Cells(coded(codes), ["", *map(text, array.dictionary.to_pylist())])


def widened(singles: Any) -> Floats:
    """Single-precision numbers as the shortest decimals that give them: 0.1, not 0.10000000149."""
    array = singles if isinstance(singles, pa.Array) else pa.array(singles)
    return doubles(array.cast(pa.float32()).cast(pa.string()).cast(pa.float64())).copy()
