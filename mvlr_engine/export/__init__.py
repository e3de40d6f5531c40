"""Saving results. A file's suffix picks its format, whose libraries are imported only then."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from mvlr_engine.analysis import Analysis
from mvlr_engine.export.bundle import Bundle, analysis_bundle, table_bundle
from mvlr_engine.export.report.contents import Picture, Report, analysis_report, table_report
from mvlr_engine.results.section import Section
from mvlr_engine.results.table import Table
from mvlr_engine.support.files import cause_of, protect, replacing
from mvlr_engine.support.notes import Refusal

__all__ = ["Picture", "save_analysis", "save_data", "save_folder", "save_table"]

TABLE_SUFFIXES = (".csv", ".xlsx", ".docx", ".html", ".tex", ".md", ".json")
ANALYSIS_SUFFIXES = (".xlsx", ".docx", ".html", ".json", ".R", ".tex", ".md")
DATA_SUFFIXES = (".xlsx", ".csv")
_UNROUNDED = (".csv", ".xlsx", ".json")

Protected = Iterable[Path | None]
"""The user's open files, which no export may replace."""


def save_table(
    table: Table,
    path: Path,
    *,
    analysis: Analysis | None = None,
    notes: Sequence[str] = (),
    decimal_comma: bool = False,
    protected: Protected = (),
) -> None:
    """One table. With `analysis`, the file also says where it came from, unless it is a CSV."""
    suffix = suffix_among(path, TABLE_SUFFIXES)
    protect(path, protected)
    with replacing(path) as stream:
        if suffix in _UNROUNDED:
            _write_bundle(table_bundle(table, analysis, notes), suffix, stream, decimal_comma)
        else:
            write_report(table_report(table, analysis), suffix, stream)


def save_analysis(
    analysis: Analysis,
    path: Path,
    *,
    tables: Sequence[str] | None = None,
    sections: Collection[Section] | None = None,
    pictures: Sequence[Picture] = (),
    decimal_comma: bool = False,
    protected: Protected = (),
) -> None:
    """The tables with the given ids, or else those of the given sections. Only a CSV has a use for `decimal_comma`."""
    suffix = suffix_among(path, ANALYSIS_SUFFIXES)
    if suffix == ".R":
        return _save_script(analysis, path, list(protected))
    protect(path, protected)
    with replacing(path) as stream:
        if suffix in _UNROUNDED:
            bundle = analysis_bundle(analysis, tables, sections, however_long=suffix == ".json")
            return _write_bundle(bundle, suffix, stream, decimal_comma)
        return write_report(analysis_report(analysis, sections, pictures, tables), suffix, stream)


def save_folder(
    analysis: Analysis,
    folder: Path,
    *,
    tables: Sequence[str] | None = None,
    sections: Collection[Section] | None = None,
    decimal_comma: bool = False,
    protected: Protected = (),
) -> None:
    """One CSV for each table, named by its id and headed by its keys. No file is replaced until all are written."""
    from mvlr_engine.export.writers.csv import write_csv

    bundle, protected = analysis_bundle(analysis, tables, sections), list(protected)
    files = {folder / f"{table.id}.csv": table for table in (bundle.about(), *bundle.tables)}
    for path in files:
        protect(path, protected)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder “{folder.name}” could not be made: {cause_of(error)}.") from error
    with ExitStack() as drafts:
        for path, table in files.items():
            stream = drafts.enter_context(replacing(path))
            write_csv(table, stream, decimal_comma, for_programs=True)
            stream.flush()


def save_data(analysis: Analysis, path: Path, *, decimal_comma: bool = False, protected: Protected = ()) -> None:
    """The user's data, with each row's fitted values, residuals and influence."""

    suffix = suffix_among(path, DATA_SUFFIXES)
    protect(path, protected)
    with replacing(path) as stream:
        bundle = replace(table_bundle(analysis.data_with_fit(), analysis), record_last=True)
        _write_bundle(bundle, suffix, stream, decimal_comma)


def suffix_among(path: Path, suffixes: Sequence[str]) -> str:
    for suffix in suffixes:
        if path.suffix.lower() == suffix.lower():
            return suffix
    raise Refusal(f"“{path.name}” cannot be written: its name must end in one of {', '.join(suffixes)}.")


def _write_bundle(bundle: Bundle, suffix: str, stream: BinaryIO, decimal_comma: bool) -> None:
    if suffix == ".csv":
        from mvlr_engine.export.writers.csv import write_csv

        write_csv(bundle.tables[0], stream, decimal_comma)
    elif suffix == ".json":
        from mvlr_engine.export.writers.json import write_json

        write_json(bundle, stream)
    else:
        from mvlr_engine.export.writers.xlsx import write_xlsx

        write_xlsx(bundle, stream)


def write_report(report: Report, suffix: str, stream: BinaryIO) -> None:
    from mvlr_engine.export.writers import html, latex, markdown

    if suffix == ".docx":
        from mvlr_engine.export.writers.docx import write_docx

        write_docx(report, stream)
    elif suffix == ".html":
        stream.writelines(piece.encode() for piece in html.render(report))
    else:
        stream.write((latex if suffix == ".tex" else markdown).render(report).encode())


def _save_script(analysis: Analysis, path: Path, protected: Sequence[Path | None]) -> None:
    from mvlr_engine.export.writers.csv import write_csv

    data_path = path.with_name(f"{path.stem}-data-for-R.csv")
    for each in (path, data_path):
        protect(each, protected)
    text, rows = analysis.r_script(data_path.name)
    with replacing(path) as script:
        script.write(text.encode())
        script.flush()
        with replacing(data_path) as data:
            write_csv(rows, data, for_programs=True, mark=b"")
