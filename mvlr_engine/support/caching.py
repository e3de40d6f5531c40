"""Computing a value when it is first asked for, and keeping it until something that it depends on changes."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

from mvlr_engine.support.progress import checkpoint

Function = TypeVar("Function", bound=Callable[..., Any])
Owner = TypeVar("Owner")


def cached_per(*keys: str) -> Callable[[Function], Function]:
    """Keep the result on the first argument, for as long as these keys of it or of its `model` stay the same.

    Any other arguments must be positional and hashable. A second thread that wants the same value waits for the
    first, and can be cancelled meanwhile. The value must not refer back to its owner, whose arrays would outlive it.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def caching(owner: Any, *arguments: Any) -> Any:
            slots, name = vars(owner).setdefault("_cache", {}), (function, arguments)
            settings = [getattr(owner if key in vars(owner) else owner.model, key) for key in keys] if keys else ()
            slot = slots.get(name) or slots.setdefault(name, (settings, threading.Lock(), []))
            if slot[0] != settings:
                slot = slots[name] = (settings, threading.Lock(), [])
            _, lock, found = slot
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

        return cast(Function, caching)

    return decorate


def cached(function: Function) -> Function:
    """For a value that no key of the model can change without a new owner."""
    return cached_per()(function)


def sharing_cache(owner: Owner, **changes: Any) -> Owner:
    """A changed copy of a dataclass, which has all that either of them has computed or will."""
    copy: Owner = replace(owner, **changes)  # type: ignore[type-var]
    vars(copy)["_cache"] = vars(owner).setdefault("_cache", {})
    return copy
