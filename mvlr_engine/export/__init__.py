"""Saving results. A file's suffix picks its format, whose libraries are imported only then."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from mvlr_engine.analysis import Analysis
from mvlr_engine.comparison import Comparison
from mvlr_engine.export.bundle import Bundle, analysis_bundle, calculator_or_reason, table_bundle
from mvlr_engine.export.companions import replacing_companions, tables_listed_in
from mvlr_engine.export.report.assembly import Illustrator, assembled
from mvlr_engine.export.report.contents import Report, table_report
from mvlr_engine.export.report.options import USUAL, ReportOptions
from mvlr_engine.export.side_by_side import comparison_bundle, comparison_report, with_comparison
from mvlr_engine.results.section import Section
from mvlr_engine.results.table import Table
from mvlr_engine.support.files import making_folder, protect, replacing
from mvlr_engine.support.notes import Refusal
from mvlr_engine.view import View

__all__ = [
    "ReportOptions",
    "save_analysis",
    "save_calculator",
    "save_comparison",
    "save_data",
    "save_folder",
    "save_table",
]

TABLE_SUFFIXES = (".csv", ".xlsx", ".docx", ".html", ".tex", ".md", ".json")
ANALYSIS_SUFFIXES = (".xlsx", ".docx", ".html", ".json", ".R", ".tex", ".md")
REPORT_SUFFIXES = (".docx", ".html", ".tex", ".md")
DATA_SUFFIXES = (".xlsx", ".csv")
_UNROUNDED = (".csv", ".xlsx", ".json")

Protected = Iterable[Path | None]
"""The files that the work reads besides the data, such as its project. No export may replace them."""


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
    protect(path, _inputs_of(analysis, protected))
    with replacing(path) as stream:
        if suffix in _UNROUNDED:
            _write_bundle(table_bundle(table, analysis, notes), suffix, stream, decimal_comma)
        else:
            _write_report(table_report(table, analysis), suffix, stream)


def save_analysis(
    analysis: Analysis,
    path: Path,
    *,
    tables: Sequence[str] | None = None,
    sections: Collection[Section] | None = None,
    view: View | None = None,
    options: ReportOptions = USUAL,
    illustrator: Illustrator | None = None,
    comparison: Comparison | None = None,
    decimal_comma: bool = False,
    protected: Protected = (),
) -> list[str]:
    """The tables with the given ids, or else those of the given sections.

    With neither, a workbook or JSON has every table, and a report has its main part. `options` are for a report, and
    `decimal_comma` for a CSV. With an `illustrator` a report has plots, or the notes returned say why not.
    """
    suffixes = REPORT_SUFFIXES if options.for_manager else ANALYSIS_SUFFIXES
    suffix, notes = suffix_among(path, (*suffixes, ".pdf") if illustrator else suffixes), list[str]()
    if options.for_manager and (tables is not None or sections is not None or options.appendix or comparison):
        raise Refusal("The report for a manager is of one analysis, and takes no other tables.")
    protect(path, inputs := _inputs_of(analysis, protected))
    with replacing(path) as stream:
        analysis = analysis.for_export(view)
        if suffix == ".R":
            _write_script(analysis, path, stream, inputs)
        elif suffix in _UNROUNDED:
            bundle = analysis_bundle(analysis, tables, sections, however_long=suffix == ".json")
            if suffix == ".xlsx" and tables is None and (sections is None or Section.PREDICT in sections):
                bundle = replace(bundle, calculator=calculator_or_reason(analysis))
            _write_bundle(bundle, suffix, stream, decimal_comma)
        else:
            report, notes = assembled(analysis, tables, sections, options, illustrator)
            report = with_comparison(report, comparison, options) if comparison else report
            if illustrator and suffix == ".pdf":
                stream.write(illustrator.pdf(report))
            else:
                _write_report(report, suffix, stream)
    return notes


def save_calculator(analysis: Analysis, path: Path, *, view: View | None = None, protected: Protected = ()) -> None:
    """A workbook with the Calculator and the record, and no row of the data."""
    suffix = suffix_among(path, (".xlsx",))
    protect(path, _inputs_of(analysis, protected))
    with replacing(path) as stream:
        analysis = analysis.for_export(view)
        bundle = Bundle([], analysis.record(), (), record_last=True, calculator=analysis.calculator())
        _write_bundle(bundle, suffix, stream, decimal_comma=False)


def save_comparison(
    comparison: Comparison,
    path: Path,
    *,
    tables: Sequence[str] | None = None,
    options: ReportOptions = USUAL,
    decimal_comma: bool = False,
    protected: Protected = (),
) -> None:
    """Several analyses side by side: the tables with the given ids, or else all. A CSV takes only one."""
    suffix = suffix_among(path, TABLE_SUFFIXES)
    protect(path, _inputs_of(comparison.first, protected))
    with replacing(path) as stream:
        if suffix in _UNROUNDED:
            bundle = comparison_bundle(comparison, tables)
            if suffix == ".csv" and len(bundle.tables) != 1:
                raise Refusal(f"A CSV holds one table, and this would be {len(bundle.tables)}. Save it as .xlsx.")
            _write_bundle(bundle, suffix, stream, decimal_comma)
        else:
            _write_report(comparison_report(comparison, tables, options), suffix, stream)


def save_folder(
    analysis: Analysis,
    folder: Path,
    *,
    tables: Sequence[str] | None = None,
    sections: Collection[Section] | None = None,
    view: View | None = None,
    decimal_comma: bool = False,
    protected: Protected = (),
) -> None:
    """One CSV for each table, named by its id and headed by its keys, in place of those of any earlier export."""
    from mvlr_engine.export.writers.csv import write_csv

    write = partial(write_csv, decimal_comma=decimal_comma, for_programs=True)
    about, inputs = folder / "about.csv", _inputs_of(analysis, protected)
    protect(about, inputs)
    with making_folder(folder), replacing(about) as stream:
        earlier = tables_listed_in(about)
        bundle = analysis_bundle(analysis.for_export(view), tables, sections)
        writers = {folder / f"{table.id}.csv": partial(write, table) for table in bundle.tables}
        with replacing_companions(about, writers, inputs, set(earlier) - writers.keys()) as checksums:
            write(bundle.about([(path.name, checksum) for path, checksum in checksums.items()]), stream)
            stream.flush()


def save_data(analysis: Analysis, path: Path, *, decimal_comma: bool = False, protected: Protected = ()) -> None:
    """The user's data, with each row's fitted values, residuals and influence, and the notes on every column."""
    suffix = suffix_among(path, DATA_SUFFIXES)
    protect(path, _inputs_of(analysis, protected))
    with replacing(path) as stream:
        recorded = {text for _, text in analysis.record()}
        others = [note.text for note in (*analysis.data.edits, *analysis.data.notes) if note.text not in recorded]
        bundle = replace(table_bundle(analysis.data_with_fit(), analysis, others), record_last=True)
        _write_bundle(bundle, suffix, stream, decimal_comma)


def _inputs_of(analysis: Analysis | None, protected: Protected) -> list[Path | None]:
    read = (analysis.data, analysis.new_data) if analysis else ()
    return [*(each.path for each in read if each is not None), *protected]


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
        from mvlr_engine.export.workbook.book import write_xlsx

        write_xlsx(bundle, stream)


def _write_report(report: Report, suffix: str, stream: BinaryIO) -> None:
    from mvlr_engine.export.writers import html, latex, markdown

    if suffix == ".docx":
        from mvlr_engine.export.writers.docx import write_docx

        write_docx(report, stream)
    elif suffix == ".html":
        stream.writelines(piece.encode() for piece in html.render(report))
    else:
        stream.write((latex if suffix == ".tex" else markdown).render(report).encode())


def _write_script(analysis: Analysis, path: Path, stream: BinaryIO, inputs: Sequence[Path | None]) -> None:
    from mvlr_engine.export.writers.csv import write_csv

    data_path = path.with_name(f"{path.stem}-data-for-R.csv")
    text, rows = analysis.r_script(data_path.name)
    write_data = partial(write_csv, rows, for_programs=True, mark=b"")
    with replacing_companions(path, {data_path: write_data}, inputs) as checksums:
        stream.write(f"{text}\n# The data file, as exported: {checksums[data_path]}\n".encode())
        stream.flush()
