"""A summary of each column of a dataset, which needs no model."""

import numpy as np

from mvlr_engine.dataset import Column, Dataset, Kind, date_text, number_text
from mvlr_engine.formatting import Style
from mvlr_engine.results.table import Field, Table, numbers, texts
from mvlr_engine.support.blocks import in_parallel


def describe(data: Dataset) -> Table:
    """The table `columns`."""
    means, lowest, highest = zip(*in_parallel(_mean_and_range, data.columns, "Describing"), strict=True)
    missing = np.array([column.missing_count() for column in data])
    levels = [len(column.levels) if column.kind is Kind.CATEGORY else np.nan for column in data]
    fields = [
        texts("column", "Column", data.names),
        texts("kind", "Kind", [column.kind.value for column in data]),
        numbers("valid", "Valid", len(data) - missing, Style.COUNT),
        numbers("missing", "Missing", missing, Style.COUNT),
        numbers("mean", "Mean", means),
        numbers("levels", "Levels", levels, Style.COUNT),
        _extremes("min", "Smallest", lowest),
        _extremes("max", "Largest", highest),
    ]
    if any(descriptions := [column.description for column in data]):
        fields.append(texts("description", "Description", descriptions))
    return Table(tuple(fields), id="columns", title="Columns")


def _mean_and_range(column: Column) -> tuple[float, float | str | None, float | str | None]:
    missing = column.missing()
    values = column.values if missing is None else column.values[~missing]
    if column.kind is Kind.CATEGORY or not len(values):
        return np.nan, None, None
    if column.kind is Kind.DATE:
        return np.nan, date_text(values.min()), date_text(values.max())
    return float(values.mean()), float(values.min()), float(values.max())


def _extremes(key: str, label: str, values: tuple[float | str | None, ...]) -> Field:
    """Numbers and ISO dates share the column; each stays what it is for programs."""
    names = {value: number_text(value) for value in values if isinstance(value, float)}
    return Field(key, label, np.array(values, dtype=object), Style.TEXT, names=names)  # type: ignore[arg-type]
