"""The Residuals section."""

from mvlr_engine.results.entry import AnyEntry

ENTRIES: tuple[AnyEntry, ...] = ()
