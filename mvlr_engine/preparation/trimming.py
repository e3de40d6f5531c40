"""Leaving out the columns that a model does not use, and all that quotes them, so that the rest can be shared."""

from collections.abc import Sequence
from dataclasses import replace

from mvlr_engine.dataset import Dataset
from mvlr_engine.model import Model, columns_of
from mvlr_engine.preparation.edits import Edit, ExcludeRows, ExcludeWhere, SetLabel
from mvlr_engine.preparation.lineage import source_of, sources_of, subject_of
from mvlr_engine.support.progress import checkpoint


def trimmed(data: Dataset, edits: Sequence[Edit], model: Model) -> tuple[Dataset, tuple[Edit, ...], Model]:
    """The data as read, the edits and the model, which give the same fit without those columns."""
    needed = set(sources_of((*model.used_columns, *columns_of(model.compare_with or ())), edits))
    kept: list[Edit] = []
    edited = data
    for place, edit in enumerate(edits):
        checkpoint("Applying edits", place / len(edits))
        earlier, edited = edited, edit.apply(edited)
        if source_of(subject_of(edit), edits[:place]) in (*needed, None):
            kept.append(edit)
        elif isinstance(edit, ExcludeWhere):  # the same rows, without the condition
            kept += [ExcludeRows(each.positions, edit.reason) for each in edited.exclusions[len(earlier.exclusions) :]]
        elif isinstance(edit, SetLabel):
            kept.append(SetLabel(None))
    columns = tuple(column for column in data if column.name in needed)
    notes = tuple(note for note in data.notes if note.column in needed and not note.set_aside)
    unused = dict.fromkeys(name for name in edited.names if source_of(name, edits) not in (*needed, None))
    model = model.with_columns(unused, ("categorical", "reference_levels", "predict", "limits", "marginal_means"))
    return replace(data, columns=columns, notes=notes), tuple(kept), model
