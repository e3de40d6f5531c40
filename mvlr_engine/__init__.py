"""Multivariate linear regression. The engine never imports Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mvlr_engine.dataset import Dataset
from mvlr_engine.model import Model
from mvlr_engine.reading import read
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.table import Table
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import Cancelled, reporting_to
from mvlr_engine.version import VERSION as __version__
from mvlr_engine.view import View

if TYPE_CHECKING:
    from mvlr_engine.analysis import Analysis, analyze

__all__ = [
    "Analysis",
    "Cancelled",
    "Dataset",
    "Figure",
    "Model",
    "Refusal",
    "Table",
    "View",
    "__version__",
    "analyze",
    "read",
    "reporting_to",
]


def __getattr__(name: str) -> Any:
    """The statistics are loaded on first use, so that the window need not wait for them before it appears."""
    if name in ("Analysis", "analyze"):
        return getattr(import_module("mvlr_engine.analysis"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
