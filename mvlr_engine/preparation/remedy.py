"""A cure that is offered beside a problem, as a button."""

from dataclasses import dataclass

from mvlr_engine.model import Model
from mvlr_engine.preparation.edits import Edit
from mvlr_engine.support.arrays import Indices
from mvlr_engine.support.notes import Refusal


@dataclass(frozen=True, eq=False)
class Remedy:
    """Further edits and a new model, applied as one undoable step; or rows to review."""

    label: str
    model: Model | None = None
    edits: tuple[Edit, ...] = ()
    rows: Indices | None = None


class Unavailable(Refusal):
    """One result that this fit does not define. The others stand."""

    def __init__(self, reason: str, *remedies: Remedy) -> None:
        super().__init__(reason)
        self.remedies = remedies
