"""Keeping the fits of the analyses that are side by side, so that a change to one does not refit the rest."""

import threading
from collections.abc import Hashable
from typing import TYPE_CHECKING

from mvlr_engine.study import Study

if TYPE_CHECKING:
    from mvlr_engine.analysis import Analysis
    from mvlr_engine.comparison import Comparison


class Comparer:
    """It is called on the workers."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fits: dict[Hashable, Analysis] = {}
        self._latest: tuple[Study, Comparison] | None = None

    def comparison(self, study: Study, current: "Analysis | None" = None) -> "Comparison":
        """Of the analyses that are ticked. `current` is the fit that the window already has."""
        from mvlr_engine.comparison import compare, fit_current

        def fitted(each: Study) -> "Analysis":
            key = _key(each)
            kept[key] = (current if key == _key(study) else None) or self._fits.get(key) or fit_current(each)
            return kept[key]

        with self._lock:
            if self._latest is None or self._latest[0] is not study:
                kept: dict[Hashable, Analysis] = {}
                self._latest, self._fits = (study, compare(study, study.compared, fitted)), kept
            return self._latest[1]


def _key(study: Study) -> Hashable:
    return study.reading.data, study.edits, study.model, study.new_reading and study.new_reading.data
