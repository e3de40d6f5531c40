"""Which column of the sheet lies behind a name that edits have given."""

from collections.abc import Iterable, Sequence

from mvlr_engine.preparation.edits import Derive, Edit, Rename


def subject_of(edit: Edit) -> str | None:
    """The column that an edit reads, if any."""
    return edit.source if isinstance(edit, Derive) else getattr(edit, "column", None)


def source_of(name: str | None, edits: Sequence[Edit]) -> str | None:
    """None for a column that was made from no other."""
    for edit in reversed(edits):
        if isinstance(edit, Rename | Derive) and edit.name == name:
            name = subject_of(edit)
    return name


def sources_of(names: Iterable[str], edits: Sequence[Edit]) -> list[str]:
    return [source for name in names if (source := source_of(name, edits)) is not None]
