"""The saved project: a zip archive of JSON and Parquet, described in docs/project-format.md. Nothing in it is run."""

import json
import os
import zipfile
from dataclasses import asdict, replace
from pathlib import Path, PureWindowsPath
from typing import IO, Any, get_args

import numpy as np

from mvlr_engine.dataset import NO_LEVEL, Column, Dataset, Kind
from mvlr_engine.model import Model
from mvlr_engine.preparation.edits import Edit
from mvlr_engine.reading import ImportSettings, Reading
from mvlr_engine.study import Origin, Study
from mvlr_engine.support.blocks import row_blocks
from mvlr_engine.support.files import protect, replacing
from mvlr_engine.support.notes import Note, Refusal
from mvlr_engine.support.progress import checkpoint
from mvlr_engine.version import VERSION

FORMAT = 1
SUFFIX = ".mvlr"
MANIFEST, DATA = "project.json", "data.parquet"
MOST_MANIFEST_BYTES = 1 << 30
MOST_CELLS = 1_000_000_000
EDITS = {kind.__name__: kind for kind in get_args(Edit)}


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(study: Study, path: Path) -> None:
    protect(path, [study.origin.path])
    manifest = {
        "format": FORMAT,
        "written_by": f"MvLR {VERSION}",
        "origin": _origin_json(study.origin, path),
        "reading": _reading_json(study.reading),
        **work_json(study),
    }
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, allow_nan=False), zipfile.ZIP_DEFLATED)
        with archive.open(DATA, "w", force_zip64=True) as member:
            _write_cells(study.reading.data, member)


def open_project(path: Path) -> Study:
    import pyarrow

    try:
        with zipfile.ZipFile(path) as archive:
            if archive.getinfo(MANIFEST).file_size > MOST_MANIFEST_BYTES:
                raise ValueError("its description is too large")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise Refusal(
                    f"“{path.name}” was saved by a newer version of MvLR than this, {VERSION}. Update to open it."
                )
            with archive.open(DATA) as member:
                reading = _read_reading(manifest["reading"], member)
        return with_work(Study(_origin(manifest["origin"], path), reading), manifest)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise Refusal(f"“{path.name}” could not be opened: {str(error.strerror).lower()}.") from error
    except (Refusal, MemoryError):
        raise
    except (Exception, pyarrow.ArrowException) as error:  # zip, zlib, JSON and Parquet each have their own
        raise Refusal(f"“{path.name}” is damaged, or is not an MvLR project ({error}).") from error


def work_json(study: Study) -> dict[str, Any]:
    """The small part of a project, which changes as the user works."""

    def plain(value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray) else value

    edits = [{"edit": type(edit).__name__} | {k: plain(v) for k, v in vars(edit).items()} for edit in study.edits]
    return {"edits": edits, "model": study.model.to_json()}


def with_work(study: Study, work: dict[str, Any]) -> Study:
    def value(key: str, saved: Any) -> Any:
        if key not in ("position", "positions"):
            return _tuples(saved)
        positions = np.array(saved, np.intp)
        if ((positions < 0) | (positions >= len(study.reading.data))).any():
            raise ValueError("an edit names a row that does not exist")
        return positions if positions.ndim else saved

    edits = (EDITS[edit["edit"]](**{k: value(k, v) for k, v in edit.items() if k != "edit"}) for edit in work["edits"])
    return replace(study, edits=tuple(edits), model=Model.from_json(work["model"]))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _origin_json(origin: Origin, project: Path) -> dict[str, Any]:
    """The sheet's path is relative, so that the two can move together and the user's own folders are not named."""
    file = None
    if origin.path is not None:
        same_drive = origin.path.absolute().anchor == project.absolute().anchor
        file = Path(os.path.relpath(origin.path, project.parent)).as_posix() if same_drive else origin.path.name
    return {"file": file, "text": origin.text, "settings": origin.settings.to_json()}


def _origin(saved: dict[str, Any], project: Path) -> Origin:
    file = saved["file"]
    if file is not None and PureWindowsPath(file).root:  # it could name a network share
        raise ValueError("its data file has an absolute path")
    path = None if file is None else Path(os.path.normpath(project.absolute().parent / file))
    return Origin(path, saved["text"], ImportSettings.from_json(saved["settings"]))


def _reading_json(reading: Reading) -> dict[str, Any]:
    return {
        "name": reading.data.name,
        "summary": reading.summary,
        "sheets": reading.sheets,
        "found": reading.found.to_json(),
        "notes": [asdict(note) for note in reading.data.notes],
        "columns": [
            {"name": column.name, "kind": column.kind, "levels": column.levels, "unreadable": dict(column.unreadable)}
            for column in reading.data
        ],
    }


def _write_cells(data: Dataset, stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrays = {"row": data.row_numbers.astype(np.int64)} | {str(i): column.values for i, column in enumerate(data)}
    table = pa.table(arrays)
    # Doubles hardly compress, and trying takes most of the time.
    packing = {key: "none" if values.dtype.kind == "f" else "zstd" for key, values in arrays.items()}
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    with pq.ParquetWriter(stream, table.schema, compression=packing, **options) as writer:
        for span in row_blocks(len(data), len(arrays) // 8):
            checkpoint("Saving", span.start / len(data))
            writer.write_table(table[span])


def _read_reading(saved: dict[str, Any], stream: IO[bytes]) -> Reading:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(stream, page_checksum_verification=True)
    rows = file.metadata.num_rows
    if rows * len(saved["columns"]) > MOST_CELLS:
        raise ValueError("its table is too large")
    arrays: dict[str, Any] = {"row": np.empty(rows, np.int64)}
    for i, column in enumerate(saved["columns"]):
        arrays[str(i)] = np.empty(rows, np.int32 if column["kind"] == Kind.CATEGORY else np.float64)
    filled = 0
    for group in range(file.num_row_groups):
        checkpoint("Opening", filled / rows)
        table = file.read_row_group(group)
        for key, array in arrays.items():
            array[filled : filled + len(table)] = table[key].to_numpy()
        filled += len(table)
    if filled != rows:
        raise ValueError("rows are missing")
    columns = tuple(_column(column, arrays[str(i)]) for i, column in enumerate(saved["columns"]))
    notes = tuple(Note(**{key: _tuples(value) for key, value in note.items()}) for note in saved["notes"])
    data = Dataset(columns, arrays["row"], saved["name"], notes)
    return Reading(data, ImportSettings.from_json(saved["found"]), tuple(saved["sheets"]), saved["summary"])


def _column(saved: dict[str, Any], values: Any) -> Column:
    kind, levels = Kind(saved["kind"]), tuple(saved["levels"])
    if kind is Kind.CATEGORY and not NO_LEVEL <= values.min() <= values.max() < len(levels):
        raise ValueError("a category has an unknown level")
    return Column(saved["name"], kind, values, levels, {int(row): text for row, text in saved["unreadable"].items()})
