"""Keeping exceptions out of Qt. One that leaves an overridden method can make PySide end the process."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject

PLOT_OVERRIDES = ("paint", "boundingRect", "shape", "itemChange", "resizeEvent")
"""pyqtgraph reuses other names of Qt's, such as `setData`, for methods whose failure must reach their caller."""


def shield_overrides() -> None:
    """Those of every Python subclass of QObject, present or to come, so that none can be forgotten."""
    QObject.__init_subclass__ = classmethod(_shield)  # type: ignore[assignment, method-assign]
    _shield(QObject)


def _shield(kind: type[object]) -> None:
    qt_bases = [base for base in kind.__mro__ if base.__module__.startswith("PySide6.")]
    is_plot = kind.__module__.startswith("pyqtgraph.")
    for name, method in list(vars(kind).items()):
        is_bare = isfunction(method) and not name.startswith("_") and not hasattr(method, "is_shielded")
        overrides = name in PLOT_OVERRIDES if is_plot else any(name in vars(base) for base in qt_bases)
        if is_bare and overrides:
            setattr(kind, name, _shielded(method))
    for subclass in kind.__subclasses__():
        _shield(subclass)


def _shielded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None  # PySide gives Qt a blank of the type that it expects

    vars(call)["is_shielded"] = True
    return call
