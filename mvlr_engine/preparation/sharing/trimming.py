"""Leaving out the columns that a model does not use, and all that quotes them, so that the rest can be shared."""

from collections.abc import Sequence
from dataclasses import replace

from mvlr_engine.dataset import Dataset
from mvlr_engine.model import Model
from mvlr_engine.preparation.edits import Edit, ExcludeRows, ExcludeWhere, SetLabel
from mvlr_engine.preparation.lineage import columns_read, sources_of
from mvlr_engine.preparation.reshape import Reshape, Widen
from mvlr_engine.preparation.sharing.privacy import only_columns
from mvlr_engine.support.progress import checkpoint


def trimmed(
    data: Dataset, edits: Sequence[Edit], model: Model, used: Sequence[str]
) -> tuple[Dataset, tuple[Edit, ...], Model]:
    """The data as read, the edits and the model, which give the same fit from only the sources of `used`."""
    names = sources_of(used, edits)
    for place, edit in enumerate(edits):
        if isinstance(edit, Reshape):  # the rows themselves are made from these
            names += sources_of(
                columns_read(replace(edit, values=()) if isinstance(edit, Widen) else edit), edits[:place]
            )
    needed = set(names)

    def is_kept(names: Sequence[str], before: int) -> bool:
        return all(name in needed or name not in data for name in sources_of(names, edits[:before]))

    kept: list[Edit] = []
    edited = data
    for place, edit in enumerate(edits):
        checkpoint("Applying edits", place / len(edits))
        earlier, edited = edited, edit.apply(edited)
        if isinstance(edit, Widen):
            values, keeping = (
                [name for name in each if is_kept([name], place)] for each in (edit.values, edit.keeping)
            )
            kept.append(replace(edit, values=tuple(values), keeping=tuple(keeping)))
        elif is_kept(columns_read(edit), place):
            kept.append(edit)
        elif isinstance(edit, ExcludeWhere):  # the same rows, without the condition
            kept += [ExcludeRows(each.positions, edit.reason) for each in edited.exclusions[len(earlier.exclusions) :]]
        elif isinstance(edit, SetLabel):
            kept.append(SetLabel(None))
    unused = dict.fromkeys(name for name in edited.names if not is_kept([name], len(edits)))
    model = model.with_columns(
        unused,
        ("categorical", "reference_levels", "predict", "limits", "goals", "locked", "marginal_means", "contrasts"),
    )
    return only_columns(data, needed), tuple(kept), model
