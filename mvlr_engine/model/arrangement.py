"""A model's terms in blocks, and its responses as repeated measures. Both go by position, so they follow changes."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

from mvlr_engine.support.notes import Refusal, counted

MOST_WITHIN_FACTORS = 2

Within = Mapping[str, Sequence[str]]
"""For each factor of the repeated measures, its level for each response."""


def checked_blocks(sizes: Iterable[int], terms: int) -> tuple[int, ...]:
    sizes = tuple(sizes)
    if sizes and (any(type(size) is not int or size < 1 for size in sizes) or sum(sizes) != terms):
        raise Refusal(f"“blocks” must be whole numbers above 0 that add up to the model's {counted(terms, 'term')}.")
    return sizes


def block_numbers(sizes: Sequence[int]) -> list[int]:
    """Each term's block, from 1."""
    return [number for number, size in enumerate(sizes, 1) for _ in range(size)]


def block_sizes(numbers: Iterable[int]) -> tuple[int, ...]:
    """One block is as good as none."""
    sizes = tuple(size for _, size in sorted(Counter(numbers).items()))
    return sizes if len(sizes) > 1 else ()


def blocks_after(sizes: Sequence[int], old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, ...]:
    """A term keeps its block, and a new one joins that of the term before it."""
    known, numbers = dict(zip(old, block_numbers(sizes), strict=True)), [1]
    for term in new:
        numbers.append(known.get(term, numbers[-1]))
    return block_sizes(numbers[1:])


def why_not_within(within: Within, responses: int) -> str:
    if len(within) > MOST_WITHIN_FACTORS:
        return f"Repeated measures take at most {MOST_WITHIN_FACTORS} factors."
    for name, levels in within.items():
        if not name.strip() or not all(level.strip() for level in levels):
            return "Each factor of the repeated measures needs a name, and so does each of its levels."
        if len(levels) != responses:
            return f"{name} needs a level for each of the {counted(responses, 'response')}, and has {len(levels):,}."
        if len(set(levels)) < 2:
            return f"{name} needs at least two different levels."
    cells = set(zip(*within.values(), strict=True))
    if within and not responses == len(cells) == math.prod(len(set(levels)) for levels in within.values()):
        return f"Each {'combination of levels' if len(within) > 1 else 'level'} needs exactly one response."
    return ""


def within_after(within: Within, old: Sequence[str | None], new: Sequence[str]) -> Within:
    """A response keeps its levels. Nothing is left if one is new, or if the rest no longer fill the design."""
    if not set(new) <= set(old):
        return {}
    kept = {name: [levels[old.index(response)] for response in new] for name, levels in within.items()}
    kept = {name: levels for name, levels in kept.items() if len(set(levels)) > 1}
    return {} if why_not_within(kept, len(new)) else kept
