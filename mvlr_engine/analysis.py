"""The entry point. An Analysis computes a result when it is first asked for, and keeps it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mvlr_engine.dataset import Dataset
from mvlr_engine.fitting.fit import Fit, fit_model
from mvlr_engine.model import Model, Point
from mvlr_engine.preparation.edits import with_names_as
from mvlr_engine.reading import from_frame
from mvlr_engine.results.catalogue import catalogue, find_entry
from mvlr_engine.results.common.remarks import model_notes
from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.table import Table
from mvlr_engine.support.blocks import single_threaded_blas
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Analysis:
    """One model fitted to one dataset. It never changes, so its results cannot go stale."""

    fit: Fit

    @property
    def data(self) -> Dataset:
        return self.fit.data

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def notes(self) -> list[str]:
        """How the data were read and prepared, and what the fit left out."""
        return [note.text for note in self.data.notes] + model_notes(self.fit)

    def entries(self) -> list[AnyEntry]:
        """The results that this model calls for."""
        return [entry for entry in catalogue() if entry.applies(self.fit)]

    def table_ids(self) -> list[str]:
        return [entry.id for entry in self.entries() if entry.kind is Table]

    def table(self, id: str, at: Point | None = None, **options: str) -> Table:
        result = self.result(id, at, **options)
        if not isinstance(result, Table):
            raise Refusal(f"“{id}” is a figure, not a table.")
        return result

    def figure(self, id: str, at: Point | None = None, **options: str) -> Figure:
        result = self.result(id, at, **options)
        if not isinstance(result, Figure):
            raise Refusal(f"“{id}” is a table, not a figure.")
        return result

    @single_threaded_blas()
    def result(self, id: str, at: Point | None = None, **options: str) -> Table | Figure:
        """Raises a Refusal, which gives the reason, if this result cannot be computed. The others stand."""
        entry = find_entry(id)
        if not entry.applies(self.fit):
            raise Refusal(f"This model does not call for “{id}”.")
        _check_options(entry, options)
        choices = tuple(option.choose(self.fit, options.get(option.key)) for option in entry.options)
        # These can hold many arrays as long as the data, and are quick to build again from what the fit keeps.
        once = entry.kind is Figure or entry.per_row or at is not None
        return entry.compute(self.fit, choices, at) if once else self._kept_table(id, choices)

    @cached
    def _kept_table(self, id: str, choices: tuple[str, ...]) -> Table | Figure:
        return find_entry(id).compute(self.fit, choices)


@single_threaded_blas()
def analyze(data: "Dataset | pd.DataFrame", model: Model) -> Analysis:
    """Fit `model`. Raises a Refusal, which names the cause, if that is impossible."""
    dataset = data if isinstance(data, Dataset) else from_frame(data)
    return Analysis(fit_model(with_names_as(dataset, model.used_columns), model))


def _check_options(entry: AnyEntry, given: Iterable[str]) -> None:
    known = [option.key for option in entry.options]
    for key in given:
        if key not in known:
            raise Refusal(f"“{entry.id}” has no option “{key}”. Its options are: {', '.join(known) or 'none'}.")
