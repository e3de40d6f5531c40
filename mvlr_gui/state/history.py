"""Undo and redo. A step is a Study, which shares its data with the steps around it."""

from dataclasses import dataclass, field
from datetime import datetime

from mvlr_engine.study import Study
from mvlr_gui.state.project_file import ProjectFile

MOST_CELLS_KEPT_FOR_UNDO = 4_000_000


@dataclass(frozen=True)
class Step:
    label: str
    study: Study
    project: ProjectFile
    """Shared by all steps on one sheet, so that Undo goes back to a project along with its data."""
    made: datetime = field(default_factory=datetime.now)


class History:
    def __init__(self, first: Step) -> None:
        self._steps = [first]
        self._place = 0

    @property
    def current(self) -> Step:
        return self._steps[self._place]

    @property
    def earlier(self) -> Step | None:
        return self._steps[self._place - 1] if self._place else None

    @property
    def later(self) -> Step | None:
        return self._steps[self._place + 1] if self._place + 1 < len(self._steps) else None

    def add(self, label: str, study: Study, project: ProjectFile | None = None) -> None:
        self._steps[self._place + 1 :] = [Step(label, study, project or self.current.project)]
        self._place += 1

    def move(self, by: int) -> None:
        self._place += by

    def withdraw(self) -> None:
        """Take back the current step, so that it cannot be redone."""
        del self._steps[self._place :]
        self._place -= 1

    def return_to(self, study: Study) -> bool:
        places = [place for place, step in enumerate(self._steps) if step.study is study]
        self._place = places[0] if places else self._place
        return bool(places)

    def make_room(self) -> None:
        """Forget the steps on earlier readings of the data, beyond the latest that fit. Those on this one stay."""
        cells = {}
        for place in range(self._place, -1, -1):
            data = self._steps[place].study.reading.data
            cells[data] = len(data) * len(data.columns)
            if len(cells) > 1 and sum(cells.values()) > MOST_CELLS_KEPT_FOR_UNDO:
                del self._steps[: place + 1]
                self._place -= place + 1
                return
