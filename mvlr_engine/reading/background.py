"""Long work that stays cancellable: streams, calls into libraries, and loops."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from mvlr_engine.support.blocks import THREADS
from mvlr_engine.support.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

READING = "Reading"
CHECKING = "Checking the cells"
STEP = 2048


def streamed(work: Callable[[Item], Result], items: Iterable[tuple[Item, float]]) -> Iterator[Result]:
    """Yield `work(item)` in order, for a stream too large to hold. Each item comes with the fraction done."""
    pending: deque[tuple[Future[Result], float]] = deque()
    pool = ThreadPoolExecutor(THREADS)
    try:
        for item, done in items:
            try:
                pending.append((pool.submit(work, item), done))
            except RuntimeError as error:  # there was no room for another thread
                raise MemoryError from error
            if len(pending) > THREADS + 1:
                yield _awaited(*pending.popleft())
        while pending:
            yield _awaited(*pending.popleft())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_background(call: Callable[[], Result]) -> Result:
    """Make a library call that reports no progress. On cancellation it is abandoned."""
    [result] = streamed(lambda work: work(), [(call, 0.0)])
    return result


def _awaited(future: Future[Result], done: float) -> Result:
    checkpoint(READING, done)
    while not wait([future], timeout=0.04).done:
        checkpoint(READING, done)
    return future.result()


def steps(items: Sequence[Item], size: int = STEP) -> Iterator[Sequence[Item]]:
    """Short runs of `items`, with a checkpoint before each."""
    for start in range(0, len(items), size):
        checkpoint(CHECKING, start / len(items))
        yield items[start : start + size]


def paced(items: Sequence[Item]) -> Iterator[Item]:
    for step in steps(items):
        yield from step
