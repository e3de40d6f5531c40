"""One named analysis of a sheet, as the user has set it up. Nothing here is computed."""

from dataclasses import dataclass, field, fields, replace
from typing import Self

from mvlr_engine.dataset import Dataset
from mvlr_engine.model import Model, columns_of
from mvlr_engine.preparation.edits import Edit, ExcludeRows, ExcludeWhere, IncludeRows, Rename
from mvlr_engine.preparation.follow import after, fitted_to
from mvlr_engine.preparation.lineage import sources_of
from mvlr_engine.preparation.revisions.carry import Ledger
from mvlr_engine.preparation.revisions.matching import Revision
from mvlr_engine.preparation.revisions.roles import Roles
from mvlr_engine.view import View

OwnEdit = ExcludeRows | IncludeRows | ExcludeWhere
"""These belong to one analysis. Any other edit is to the sheet, and so is made in all."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Work:
    name: str = "Main"
    edits: tuple[Edit, ...] = ()
    """The sheet's edits, with this analysis's exclusions in their places among them."""
    model: Model = field(default_factory=Model)
    ledger: Ledger = field(default_factory=Ledger)
    roles: Roles = field(default_factory=Roles)
    """`edits` and `model` are what applies to these data. The ledger and the roles also keep what is waiting."""
    view: View = field(default_factory=View)
    split_by: str | None = None
    """The column of which it takes one level, if it was made as one for each."""
    is_compared: bool = True
    identity: object = field(default_factory=object)
    """The same through every change, even of its name. A project does not keep it."""

    def alone(self) -> "Work":
        return Work(**{each.name: getattr(self, each.name) for each in fields(Work)})

    def following(self, *edits: Edit) -> Self:
        """With further edits, and the model changed to follow them."""
        model, roles, split_by = self.model, self.roles, self.split_by
        for edit in edits:
            model, roles = after(model, edit), roles.after(edit)
            if isinstance(edit, Rename) and edit.column == split_by:
                split_by = edit.name
        return replace(self, edits=(*self.edits, *edits), model=model, roles=roles, split_by=split_by)

    @property
    def columns(self) -> tuple[str, ...]:
        """All that its results need."""
        return (*self.model.used_columns, *columns_of(self.model.compare_with or ()), *filter(None, [self.split_by]))

    def waiting_on(self, data: Dataset) -> list[str]:
        """A sentence for each edit or role that the data as read cannot take."""
        roles = self.roles.waiting(
            self.model, lambda name: all(each in data for each in sources_of([name], self.edits))
        )
        return roles + self.ledger.waiting()

    def awaited_columns(self) -> list[str]:
        return [name for name in self.roles.wanted.used_columns if name not in self.roles.allowed.used_columns]

    def before_leaving(self, data: Dataset) -> "Work":
        """With every edit in the ledger, and the whole model that is wanted, ready to be `carried` from these data."""
        ledger = self.ledger.including(self.edits, data)
        return replace(self.alone(), ledger=ledger, model=self.roles.rejoined(self.model))

    def sources(self) -> list[str]:
        """The sheet's columns behind the model, once every edit is in the ledger."""
        return sources_of(self.model.used_columns, [entry.edit for entry in self.ledger.entries])

    def carried(self, revision: Revision) -> "Work":
        ledger, data = self.ledger.after(revision)
        wanted = self.model
        for was, now in zip(self.ledger.entries, ledger.entries, strict=True):
            if now.applies and not was.applies and isinstance(now.edit, Rename) and now.edit.column not in data:
                wanted = after(wanted, now.edit)  # the column may have been marked under its old name meanwhile
        model = fitted_to(wanted, data)
        return replace(self, edits=ledger.in_force(), model=model, ledger=ledger, roles=Roles(wanted, model))
