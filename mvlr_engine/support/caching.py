"""Computing a value when it is first asked for, and keeping it as long as its owner lives."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from mvlr_engine.support.progress import checkpoint

Function = TypeVar("Function", bound=Callable[..., Any])


def cached(function: Function) -> Function:
    """Keep the result on the first argument. Any other arguments must be positional and hashable.

    A second thread that wants the same value waits for the first, and can be cancelled meanwhile.
    """

    @wraps(function)
    def keeping(owner: Any, *arguments: Any) -> Any:
        slots, key = vars(owner).setdefault("_kept", {}), (function, arguments)
        lock, found = slots.get(key) or slots.setdefault(key, (threading.Lock(), []))
        while not found:
            if not lock.acquire(timeout=0.05):
                checkpoint("Working")
                continue
            try:
                if not found:
                    found.append(function(owner, *arguments))
            finally:
                lock.release()
        return found[0]

    return cast(Function, keeping)
