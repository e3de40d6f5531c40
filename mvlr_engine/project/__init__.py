"""The saved project: a zip archive of JSON and Parquet, described in docs/project-format.md. Nothing in it is run."""

import json
import os
import zipfile
from pathlib import Path, PureWindowsPath
from typing import Any

from mvlr_engine.analyses import with_pinned_terms
from mvlr_engine.project.data import read_levels, read_reading, reading_json, write_cells, write_levels
from mvlr_engine.project.values import encoded
from mvlr_engine.project.work import with_work, work_json
from mvlr_engine.reading import ImportSettings, Reading
from mvlr_engine.study import Origin, Study
from mvlr_engine.support.files import protect, replacing
from mvlr_engine.support.notes import Refusal
from mvlr_engine.version import VERSION

FORMAT = 2
SUFFIX = ".mvlr"
MANIFEST, DATA, LEVELS = "project.json", "data.parquet", "levels.jsonl"
NEW = "new-"
"""Starts the names of the members for the file that the model is checked on."""
MOST_UNPACKED_BYTES = 1 << 30
"""So that a small file cannot fill the memory. Anything larger is saved unpacked, and so opens at any size."""
FIRST_NAME_AT = 30


def is_project(path: Path) -> bool:
    """By its contents. One that was cut short has lost its list of members, but still starts with the manifest."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(FIRST_NAME_AT + len(MANIFEST))
            return start.startswith(b"PK") and (
                start.endswith(MANIFEST.encode()) or MANIFEST in zipfile.ZipFile(file).namelist()
            )
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def save_project(study: Study, path: Path) -> None:
    readings = {"": study.reading} | ({NEW: study.new_reading} if study.new_reading else {})
    protect(path, [study.origin.path, *(each.data.path for each in readings.values())])
    manifest = encoded(
        {
            "format": FORMAT,
            "written_by": f"MvLR {VERSION}",
            "origin": _origin_json(study.origin),
            **{f"{start}reading": reading_json(each) for start, each in readings.items()},
            **work_json(study),
        }
    )
    packing = zipfile.ZIP_DEFLATED if len(manifest) <= MOST_UNPACKED_BYTES else zipfile.ZIP_STORED
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(MANIFEST, manifest, packing)
        for start, reading in readings.items():
            for name, write in ((DATA, write_cells), (LEVELS, write_levels)):
                with archive.open(start + name, "w", force_zip64=True) as member:
                    write(reading.data, member)


def open_project(path: Path) -> Study:
    import pyarrow

    try:
        with zipfile.ZipFile(path) as archive:
            if any(each.file_size > max(MOST_UNPACKED_BYTES, path.stat().st_size) for each in archive.infolist()):
                raise ValueError("it unpacks to too large a size")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise Refusal(
                    f"“{path.name}” was saved by a newer version of MvLR than this, {VERSION}. Update to open it."
                )
            manifest, levels = _from_format_1(manifest) if manifest["format"] == 1 else (manifest, None)
            reading = _reading(archive, manifest, "", levels)
            new = _reading(archive, manifest, NEW) if f"{NEW}reading" in manifest else None
        study = with_work(Study(_origin(manifest["origin"], path), reading, new_reading=new), manifest)
        return with_pinned_terms(study) if manifest["format"] == 1 else study
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise Refusal(f"“{path.name}” could not be opened: {str(error.strerror).lower()}.") from error
    except (Refusal, MemoryError):
        raise
    except (Exception, pyarrow.ArrowException) as error:  # zip, zlib, JSON and Parquet each have their own
        raise Refusal(f"“{path.name}” is damaged, or is not an MvLR project ({error}).") from error


def _reading(
    archive: zipfile.ZipFile, manifest: dict[str, Any], start: str, levels: dict[int, list[str]] | None = None
) -> Reading:
    if levels is None:
        with archive.open(start + LEVELS) as member:
            levels = read_levels(member)
    with archive.open(start + DATA) as member:
        return read_reading(manifest[f"{start}reading"], levels, member)


def _from_format_1(manifest: dict[str, Any]) -> tuple[dict[str, Any], dict[int, list[str]]]:
    """It had the levels, and its one analysis, in the manifest itself."""
    levels = {place: column["levels"] for place, column in enumerate(manifest["reading"]["columns"])}
    return manifest | {"analyses": [{key: manifest[key] for key in ("edits", "model")}]}, levels


def _origin_json(origin: Origin) -> dict[str, Any]:
    """Only the sheet's name, since the user's folders are no business of whoever is sent the project."""
    return {"file": origin.path and origin.path.name, "text": origin.text, "settings": origin.settings.to_json()}


def _origin(saved: dict[str, Any], project: Path) -> Origin:
    file = saved["file"]
    if file is not None and PureWindowsPath(file).root:  # it could name a network share
        raise ValueError("its data file has an absolute path")
    path = None if file is None else Path(os.path.normpath(project.absolute().parent / file))
    return Origin(path, saved["text"], ImportSettings.from_json(saved["settings"]))
