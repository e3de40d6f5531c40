"""Which rows a fit uses, in what order, and why the others are left out."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import Column, Dataset, Kind
from mvlr_engine.model import ROW_KEYS, Model
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal, counted

Rows = slice | Indices


@dataclass(frozen=True, eq=False)
class Omission:
    """Rows left out for one cause. A row with several counts under the first, so that the counts add up."""

    cause: str
    mask: Mask

    def __len__(self) -> int:
        return int(np.count_nonzero(self.mask))

    def __str__(self) -> str:
        return f"{counted(len(self), 'row')} {self.cause}"


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows in use, in the file's order. Every per-row result follows this order."""

    data: Dataset
    model: Model
    size: int
    omissions: tuple[Omission, ...]
    subset: Indices | None
    """None when every row is used, so that blocks are plain slices."""

    def rows(self, among: Rows = slice(None)) -> Rows:
        """The dataset's rows for some of the sample's."""
        return among if self.subset is None else self.subset[among]

    @cached
    def positions(self) -> Indices:
        return np.arange(self.size) if self.subset is None else self.subset

    def values(self, column: str) -> Floats:
        return self.data[column].values[self.rows()]

    def observed(self, column: str) -> Floats:
        """Its values, less any that are missing, as they can be where they are to be imputed."""
        missing = self.data[column].missing()
        return self.values(column) if missing is None else self.values(column)[~missing[self.rows()]]

    def blanks(self, column: str) -> int:
        """How many of its rows have no value there."""
        missing = self.data[column].missing()
        return 0 if missing is None else int(np.count_nonzero(missing[self.rows()]))

    @cached
    def groups(self) -> Indices | None:
        """Each row's group, numbered from 0."""
        name = self.model.cluster_by
        return None if name is None else np.unique(self.values(name), return_inverse=True)[1]

    @cached
    def sqrt_weights(self) -> Floats | None:
        return None if self.model.weights is None else np.sqrt(self.values(self.model.weights))

    @cached
    def time_order(self) -> Indices | None:
        """The sample's rows in time order, or None if they are in it already."""
        if self.model.order_by is None:
            return None
        times = self.values(self.model.order_by)
        return None if (times[1:] >= times[:-1]).all() else np.argsort(times, kind="stable")

    def in_time(self, span: slice = slice(None)) -> Rows:
        """The sample's rows that fill a span of the time order."""
        order = self.time_order()
        return span if order is None else order[span]


def choose_sample(data: Dataset, model: Model, also_needing: Iterable[str] = ()) -> Sample:
    """Drop each row that is excluded, lacks a value that the model uses and will not impute, or has weight 0."""
    omissions = []
    if (excluded := data.excluded()) is not None:
        omissions.append(Omission("excluded", excluded))
    needed = dict.fromkeys([*model.used_columns, *also_needing])
    omissions += _beyond_imputing(data, model, needed) if model.missing == "impute" else _lacking(data, needed)
    if model.weights is not None:
        omissions += _weightless(data, model.weights)
    subset = None
    if omissions:
        # What the user excluded comes first, and then the commonest cause.
        omissions.sort(key=lambda each: (each.mask is not excluded, -len(each)))
        kept = np.ones(len(data), bool)
        for i, omission in enumerate(omissions):
            omissions[i] = Omission(omission.cause, omission.mask & kept)
            kept &= ~omission.mask
        subset, omissions = np.flatnonzero(kept), [each for each in omissions if len(each)]
    size = len(data) if subset is None else len(subset)
    if size == 0:
        raise Refusal(f"No row is left to fit: {'; '.join(map(str, omissions)) or 'the table is empty'}.")
    return Sample(data, model, size, tuple(omissions), subset)


def _lacking(data: Dataset, names: Iterable[str]) -> list[Omission]:
    masks = {name: data[name].missing() for name in names}
    return [Omission(f"with no value for {name}", mask) for name, mask in masks.items() if mask is not None]


def _beyond_imputing(data: Dataset, model: Model, needed: Iterable[str]) -> list[Omission]:
    """A row with no response says nothing of the coefficients. Nor is a row's weight, time or group ever guessed."""
    omissions = _lacking(data, dict.fromkeys(name for key in ROW_KEYS if (name := getattr(model, key))))
    responses = _lacking(data, model.responses)
    if len(responses) == len(model.responses):
        omissions.append(Omission("with no value for any response", np.all([each.mask for each in responses], axis=0)))
    if model.cluster_by:
        groups = np.unique(data[model.cluster_by].values, return_inverse=True)[1]
        for name in needed:
            missing = data[name].missing()
            if missing is not None and name not in model.responses and belongs_to_groups(data[name], groups):
                unknown = np.bincount(groups, ~missing)[groups] == 0
                omissions.append(Omission(f"with no value for {name} in the whole of their group", unknown))
    return [omission for omission in omissions if len(omission)]


def belongs_to_groups(column: Column, groups: Indices) -> bool:
    """Whether it is the same throughout each group, as a subject's sex is."""
    missing = column.missing()
    values, groups = (column.values, groups) if missing is None else (column.values[~missing], groups[~missing])
    typical = np.zeros(groups.max(initial=0) + 1)
    typical[groups] = values
    return bool((typical[groups] == values).all() and np.bincount(groups, minlength=1).max() > 1)


def _weightless(data: Dataset, name: str) -> list[Omission]:
    weights = data[name]
    if weights.kind is not Kind.NUMBER:
        raise Refusal(f"Weights must be numbers, and {name} is a {weights.kind}.")
    negative = weights.values < 0
    if (excluded := data.excluded()) is not None:
        negative &= ~excluded
    if negative.any():
        raise Refusal(f"Weights cannot be negative, as {name} is in {data.row_name(int(negative.argmax()))}.")
    zero = weights.values == 0
    return [Omission(f"with a weight of 0 in {name}", zero)] if zero.any() else []
