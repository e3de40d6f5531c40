"""The natural order of levels, for a column that is read and for one that is edited."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from mvlr_engine.reading.background import paced, steps
from mvlr_engine.reading.texts import Packed, picked
from mvlr_engine.support.arrays import Codes, Indices

MOST_SORTED_AT_ONCE = 20_000

_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def in_natural_order(labels: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct labels, a blank first, and each label's place among them.

    They go by value if all are plain numbers, and otherwise by code point. `float` is no test of that: it takes 1_10.
    """
    levels, places = _sorted_by_arrow(Packed.of(labels)) if len(labels) > MOST_SORTED_AT_ONCE else _sorted(labels)
    if not _are_numbers(levels):
        return levels, places
    order = np.argsort([_by_value(level)[0] for level in paced(levels)], kind="stable")
    return list(picked(levels, order)), np.argsort(order).astype(np.int32)[places]


def place_among(levels: Sequence[str], label: str, gone: Sequence[str]) -> int | None:
    """Where a label belongs among levels in their natural order, from which some have gone.

    None if the change turns an order by value into one by code point, or the reverse.
    """
    if not _are_numbers(levels):
        return bisect_left(levels, label)
    return bisect_left(levels, _by_value(label), key=_by_value) if _are_numbers([label, *gone]) else None


def _by_value(label: str) -> tuple[float, str]:
    return float(label or "-inf"), label


def _are_numbers(labels: Sequence[str]) -> bool:
    def are_digits(step: Sequence[str]) -> bool:
        return "".join(step).encode(errors="replace").isdigit()

    return all(are_digits(step) or all(map(_PLAIN_NUMBER.fullmatch, filter(None, step))) for step in steps(labels))


def _sorted(labels: Sequence[str]) -> tuple[list[str], Codes]:
    place = {level: code for code, level in enumerate(sorted(set(labels)))}
    return list(place), np.fromiter(map(place.__getitem__, labels), np.int32, len(labels))


def _sorted_by_arrow(labels: Packed) -> tuple[list[str], Codes]:
    """Python's sort of so many would freeze every other thread."""
    import pyarrow.compute as pc

    order = _rough_order(labels)
    labels = labels.take(order)
    if pc.all(pc.less(labels.array[:-1], labels.array[1:])).as_py():
        ranks = np.arange(len(labels), dtype=np.int32)
    else:
        ranks = np.from_dlpack(pc.rank(labels.array, tiebreaker="dense")).astype(np.int32) - 1
    places, examples = np.empty_like(ranks), np.empty(ranks.max() + 1, np.intp)
    places[order], examples[ranks] = ranks, np.arange(len(ranks))
    return list(labels.take(examples)), places


def _rough_order(labels: Packed) -> Indices:
    """By the first eight bytes that differ, as one number. Arrow is far quicker on what is nearly in order."""
    octets, bounds = labels.as_bytes()
    sample = [label.encode() for label in labels.take(np.arange(0, len(labels), len(labels) // 50 + 1))]
    shared = next((at for at, alike in enumerate(zip(*sample, strict=False)) if len(set(alike)) > 1), 0)
    padded = np.append(octets, np.zeros(shared + 8, np.uint8))
    words = np.ndarray(len(octets) + 1, ">u8", padded, shared, (1,))[bounds[:-1]].astype(np.uint64)
    beyond = (8 * np.clip(8 + shared - np.diff(bounds), 0, 7)).astype(np.uint64)
    return np.argsort(words >> beyond << beyond)
