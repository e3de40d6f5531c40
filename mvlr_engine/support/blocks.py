"""Passes over blocks of rows, which give long work progress, cancellation, flat memory and every core."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 8)
BLOCK_CELLS = 1 << 19  # stays in the processor's cache, yet threads seldom wait for the interpreter
FEWEST_BLOCK_ROWS = 1024
WIDE_BLOCK_ROWS, MOST_BLOCK_CELLS = 5000, 1 << 21


def row_blocks(rows: int, width: int, fewest: int | None = None) -> list[slice]:
    """Slices that cover `rows` rows, sized for work on `width` numbers a row. `fewest` is for very wide work."""
    width = max(width, 1)
    # A wide block is filled a column at a time, which only pays if the columns are long.
    step = max(fewest or FEWEST_BLOCK_ROWS, BLOCK_CELLS // width, min(WIDE_BLOCK_ROWS, MOST_BLOCK_CELLS // width))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], stage: str) -> Iterator[Result]:
    """Yield `work(item)` for each item. They come in order, so that sums do not depend on timing."""
    checkpoint(stage)
    if len(items) < 2:
        yield from map(work, items)
        return
    ahead = 2 * THREADS
    with single_threaded_blas(), ThreadPoolExecutor(THREADS) as pool:
        pending: deque[Future[Result]] = deque(pool.submit(work, item) for item in items[:ahead])
        try:
            for done in range(len(items)):
                result = pending.popleft().result()
                checkpoint(stage, (done + 1) / len(items))
                if done + ahead < len(items):
                    pending.append(pool.submit(work, items[done + ahead]))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)


def for_each(work: Callable[[Item], None], items: Sequence[Item], stage: str) -> None:
    """Run `work`, which stores its own result, on every item."""
    deque(in_parallel(work, items, stage), maxlen=0)


def totals(tally: Callable[[slice], Sequence[Floats]], rows: int, width: int, stage: str) -> list[Floats]:
    """The sum, over blocks of rows, of each array that `tally` gives."""
    return added_up(in_parallel(tally, row_blocks(rows, width), stage))


def added_up(tallies: Iterator[Sequence[Floats]]) -> list[Floats]:
    sums = list(next(tallies))
    for parts in tallies:
        sums = [total + part for total, part in zip(sums, parts, strict=True)]
    return sums


@cache
def _blas() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _set_threads(library: Any, threads: int) -> None:
    library.set_num_threads(threads)
    # Newer threadpoolctl heeds only the first thread that asks, until that gives way, and each worker asks in turn.
    if give_way := getattr(library, "clear_controlling_thread", None):
        give_way()


_limits: list[list[tuple[Any, int]]] = []
_limits_lock = threading.Lock()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS's own threads spin between calls, and would fight ours and the window's.

    Its limit is process-wide, so the first work to start sets it, and the last to end lifts it.
    """
    with _limits_lock:
        _limits.append([] if _limits else [(library, library.get_num_threads()) for library in _blas()])
        for library, _ in _limits[-1]:
            _set_threads(library, 1)
    try:
        yield
    finally:
        with _limits_lock:
            for library, threads in _limits.pop():
                _set_threads(library, threads)
