"""The study that the options describe: its files, its model and its columns."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from mvlr_engine.model import Model
from mvlr_engine.preparation.edits import OrderLevels
from mvlr_engine.project import SUFFIX, is_project, open_project
from mvlr_engine.reading import ImportSettings
from mvlr_engine.reading.settings import CODES
from mvlr_engine.study import Origin, Study
from mvlr_engine.support.notes import Note, Refusal, anonymous_note, counted, listed
from mvlr_engine.work import Work


def opened_study(options: argparse.Namespace) -> Study:
    """A project is still on its own data, but has the settings by which --data is to be read."""
    names = (field.name for field in fields(ImportSettings))
    settings = {name: value for name in names if (value := getattr(options, name, None)) is not None}
    if not is_project(options.file):
        if options.data:
            raise Refusal(f"--data gives new data to a {SUFFIX} project, and “{options.file.name}” is not one.")
        return Study.of(Origin(options.file, None, ImportSettings(**settings)))
    study = open_project(options.file)
    if options.data:
        settings["keep"] = (*study.origin.settings.keep, *settings.get("keep", ()))
        origin = replace(study.origin, settings=replace(study.origin.settings, **settings))
        return replace(study, origin=origin)
    if settings:
        raise Refusal("A project holds its data already read. Settings for reading apply only with --data.")
    return study


def changes_to_model(options: argparse.Namespace) -> dict[str, Any]:
    changes = {}
    if path := options.model:
        try:
            given = json.loads(path.read_bytes())
            changes = {key: value for key, value in Model.from_json(given).to_json().items() if key in given}
        except OSError as error:
            raise Refusal(f"“{path.name}” could not be opened: {str(error.strerror).lower()}.") from error
        except (ValueError, RecursionError) as error:
            raise Refusal(f"“{path.name}” is not valid JSON: {error}.") from error
    return changes | {key: names for key in ("responses", "terms") if (names := getattr(options, key))}


def with_changes(analysis: Work, changes: dict[str, Any]) -> Work:
    return replace(analysis, model=Model.from_json(analysis.model.to_json() | changes))


def with_columns_as_asked(study: Study, options: argparse.Namespace) -> Study:
    for key in options.keep or ():
        if key.startswith(CODES):
            study.reading.data[key.removeprefix(CODES)]  # refuses a misspelt name
    for name, *levels in options.levels or ():
        present = study.prepared()[name].as_category().levels
        for level in set(levels).difference(present):
            raise Refusal(f"{name} has no level “{level}”. Its levels are {listed(present)}.")
        study = study.edited(OrderLevels(name, tuple(levels)))
    return study


def notes_on_losses(before: Model, after: Model, lost: Sequence[str]) -> list[Note]:
    """What an export says of the parts of a project that do not apply. Their own sentences may quote any cell."""
    gone = [name for name in before.used_columns if name not in after.used_columns]
    text = f"These data leave {counted(len(lost), 'part')} of the project changed or unused."
    return [anonymous_note(f"{text} The model goes without {listed(gone)}." if gone else text)] if lost else []
