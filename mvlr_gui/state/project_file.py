"""The file that a window's work is saved in, and what the window last knew of it."""

from dataclasses import dataclass
from pathlib import Path

from mvlr_engine.project import save_project
from mvlr_engine.study import Study
from mvlr_engine.support.stamp import Stamp, stamp_of


@dataclass(eq=False)
class ProjectFile:
    path: Path | None = None
    """None until the work is first saved."""
    stamp: Stamp | None = None
    saved: Study | None = None
    """The study that it would lose nothing to close."""

    def write(self, study: Study, path: Path, over: Stamp | None = None) -> Stamp | None:
        """If another has saved the file since, nothing is written, and its stamp is returned to be given as `over`.

        It runs on the files' lane, so a second save always knows the stamp that the first one left.
        """
        is_own = self.path is not None and path.resolve() == self.path.resolve()
        if is_own and (found := stamp_of(path)) not in (None, self.stamp, over):
            return found
        save_project(study, path)
        self.path, self.stamp = path, stamp_of(path)
        return None
