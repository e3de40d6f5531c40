"""The callback through which long work reports and is cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]
"""Takes the stage of the work and the fraction of it that is done. It raises `Cancelled` to stop the work."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """Not an Exception, so that a handler for a library's failures cannot swallow it."""


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send the progress of the engine's work on this thread to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def checkpoint(stage: str, fraction: float = 0.0) -> None:
    """Report progress, and give the listener its chance to cancel."""
    if listener := _listener.get():
        listener(stage, fraction)
