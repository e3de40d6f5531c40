"""The natural order of levels, for a column that is read and for one that is edited."""

import re
from collections.abc import Sequence

import numpy as np

from mvlr_engine.reading.background import paced, steps
from mvlr_engine.support.arrays import Codes

MOST_SORTED_AT_ONCE = 20_000

_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def in_natural_order(labels: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct labels, a blank first, and each label's place among them.

    They go by value if all are plain numbers, and otherwise by code point. `float` is no test of that: it takes 1_10.
    """
    numeric = all(_PLAIN_NUMBER.fullmatch(label) for label in paced(labels) if label)
    if len(labels) > MOST_SORTED_AT_ONCE and not numeric:
        return _sorted_by_arrow(labels)
    levels = sorted(dict.fromkeys(labels), key=(lambda label: (float(label or "-inf"), label)) if numeric else None)
    place = {level: code for code, level in enumerate(levels)}
    return levels, np.fromiter(map(place.__getitem__, paced(labels)), np.int32, len(labels))


def _sorted_by_arrow(labels: Sequence[str]) -> tuple[list[str], Codes]:
    """Python's sort of so many would freeze every other thread."""
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = pa.concat_arrays([pa.array(step, pa.large_string()) for step in steps(labels, 50_000)])
    places = (pc.rank(texts, tiebreaker="dense").to_numpy() - 1).astype(np.int32)
    examples = np.empty(places.max() + 1, np.intp)
    examples[places] = np.arange(len(places))
    return [label for step in steps(examples.tolist()) for label in map(labels.__getitem__, step)], places
