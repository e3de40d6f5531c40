"""Names for the kinds of array that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Codes = NDArray[np.int32]
Mask = NDArray[np.bool_]

NO_ROWS: Indices = np.empty(0, np.intp)
