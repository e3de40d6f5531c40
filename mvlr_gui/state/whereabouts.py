"""Where the sheets of the user's own projects are. A project has only the name, so this computer keeps the folder."""

from pathlib import Path

from mvlr_engine.study import Study
from mvlr_engine.support.stamp import stamp_of
from mvlr_gui.state.preferences import recall, remember

MOST_KEPT = 500


def known_sheets() -> dict[Path, Path]:
    """By project, the latest first."""
    return {Path(project): Path(sheet) for project, sheet in recall("sheets", [])}


def note_sheet(project: Path, sheet: Path | None) -> None:
    if sheet is not None:
        project = project.absolute()
        others = [(each, its) for each, its in known_sheets().items() if each != project]
        remember("sheets", [list(map(str, pair)) for pair in [(project, sheet.absolute()), *others][:MOST_KEPT]])


def with_sheet_found(study: Study, project: Path, known: dict[Path, Path]) -> Study:
    """Where it was when this project was saved; else beside it; else where it was for a project of this name."""
    if (beside := study.origin.path) is None:
        return study
    moved = (sheet for each, sheet in known.items() if each.name == project.name)
    places = (known.get(project.absolute(), beside), beside, *moved)
    return study.with_sheet_at(next((each for each in places if each.name == beside.name and stamp_of(each)), beside))
