"""Multivariate linear regression. The engine never imports Qt."""

from mvlr_engine.analysis import Analysis, analyze
from mvlr_engine.dataset import Dataset
from mvlr_engine.model import Model
from mvlr_engine.reading import read
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.table import Table
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import Cancelled, reporting_to
from mvlr_engine.version import VERSION as __version__

__all__ = [
    "Analysis",
    "Cancelled",
    "Dataset",
    "Figure",
    "Model",
    "Refusal",
    "Table",
    "__version__",
    "analyze",
    "read",
    "reporting_to",
]
