"""The mvlr-batch command: a thin shell over the engine, and over the drawing for a report."""

import argparse
import errno
import io
import json
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from mvlr_engine import export
from mvlr_engine.analysis import Analysis, analyze
from mvlr_engine.comparison import Comparison, compare
from mvlr_engine.dataset import Dataset
from mvlr_engine.export.bundle import notes_of
from mvlr_engine.export.report.options import USUAL, ReportOptions
from mvlr_engine.export.selection import Absent, table_entries, table_or_reason
from mvlr_engine.export.side_by_side import comparison_bundle
from mvlr_engine.export.writers.plain import paragraph, plain
from mvlr_engine.model import Model
from mvlr_engine.preparation.edits import OrderLevels
from mvlr_engine.project import SUFFIX, is_project, open_project, save_project
from mvlr_engine.reading import ImportSettings
from mvlr_engine.reading.settings import CODES, DATE_ORDERS, DECIMAL_MARKS, codes_key
from mvlr_engine.results.catalogue import find_entry
from mvlr_engine.results.data.describe import describe
from mvlr_engine.results.section import Section
from mvlr_engine.results.table import Table
from mvlr_engine.study import Origin, Study
from mvlr_engine.support.files import protect
from mvlr_engine.support.notes import Note, Refusal, anonymous_note, counted, listed
from mvlr_engine.support.text import one_line
from mvlr_engine.version import VERSION
from mvlr_engine.work import Work
from mvlr_gui.export import REPORT_SUFFIXES, save_report

MAIN_TABLES = (
    "coefficients",
    "fit",
    "residual_covariance",
    "repeated_tests",
    "blocks",
    "joint_tests",
    "multivariate_tests",
    "checks",
)
OUT_SUFFIXES = (*export.ANALYSIS_SUFFIXES, ".pdf", SUFFIX)
REFUSED, INTERRUPTED = 2, 130
EXAMPLES = """examples:
  mvlr-batch plant.xlsx -y profit -y sales -x absenteeism -x shift
  mvlr-batch plant.xlsx --model model.json --out report.docx
  mvlr-batch plant.mvlr --data next-month.xlsx --out results.xlsx
  mvlr-batch plant.mvlr --all-analyses --out compared.docx"""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale, names and symbols survive
    options = _parser().parse_args(arguments)
    try:
        notes = _run(options)
        sys.stdout.flush()
    except Refusal as refusal:
        return _refuse(str(refusal))
    except MemoryError:
        return _refuse("There is not enough memory for this analysis.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would fail too
        return 0 if _is_closed_pipe(error) else _refuse(f"{error.strerror}.")
    for note in notes:  # on stderr, so that they are seen even when the tables are piped or saved
        print(f"Note: {one_line(note)}", file=sys.stderr)
    return 0


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad name for a file."""
    is_so_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_so_on_windows


def _refuse(message: str) -> int:
    print(f"mvlr-batch: {one_line(message)}", file=sys.stderr)
    return REFUSED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mvlr-batch",
        usage="%(prog)s FILE [options]",
        description="Multivariate linear regression on a spreadsheet or a saved project.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, metavar="FILE", help=f"a data file, or a {SUFFIX} project")
    parser.add_argument("--version", action="version", version=f"MvLR {VERSION}")
    add = parser.add_argument_group("the analysis").add_argument
    add("-y", dest="responses", action="append", type=_text, metavar="NAME", help="a dependent column; repeat for more")
    add("-x", dest="terms", action="append", type=_text, metavar="NAME", help="an independent column; repeat for more")
    add("--model", type=Path, metavar="JSON", help="a file with the model; -y and -x replace its responses and terms")
    add("--levels", action="append", nargs="+", type=_text, metavar=("NAME", "LEVEL"), help="order a category's levels")
    add("--analysis", action="append", type=_text, metavar="NAME", help="one of a project's; repeat to compare several")
    add("--all-analyses", action="store_true", help="all of a project's analyses, side by side")
    add("--data", type=Path, metavar="FILE", help="run the project on this file instead of its own data")
    add = parser.add_argument_group("the output").add_mutually_exclusive_group().add_argument
    add("--tables", type=_ids, metavar="ID,ID", help="only these tables")
    add("--describe", action="store_true", help="summarise each column; needs no model")
    add("--fitted", action="store_true", help="the data, with fitted values, residuals and influence")
    add("--predict", type=Path, metavar="FILE", help="predict each row of this file")
    add = parser.add_argument_group("saving").add_argument
    add("--out", metavar="PATH", help=f"{' '.join(OUT_SUFFIXES)} or FOLDER/; .csv for one table")
    add("--only-used-columns", action="store_true", help="leave the other columns out of a project, to share it")
    add("--decimal-comma", action="store_true", help="write CSV with decimal commas and semicolons")
    add = parser.add_argument_group("a report").add_argument
    add("--appendix", type=_sections, default=(), metavar="NAME,NAME", help=f"'all', or of: {', '.join(Section)}")
    add("--decimals", type=int, default=USUAL.decimals, metavar="N", help="1 to 6; a very small number gets more")
    add("--greyscale", action="store_true", help="draw the figures without colour")
    add("--column-names", action="store_true", help="use these, and not the file's variable labels")
    add("--title", nargs=2, action="append", default=[], type=_text, metavar=("ID", "TEXT"), help="retitle a result")
    add = parser.add_argument_group("reading (each is worked out unless given)").add_argument
    add("--sheet", type=_text, metavar="NAME")
    add("--header-row", type=int, metavar="N", help="the row with the names, or 0 if there is none")
    add("--range", dest="cell_range", metavar="B3:F120", help="read only these cells")
    add("--delimiter", type=lambda text: "\t" if text in ("tab", r"\t") else text, metavar="CHAR", help="or 'tab'")
    add("--decimal", choices=DECIMAL_MARKS, metavar="MARK", help="'.' or ','")
    add("--date-order", choices=DATE_ORDERS, type=str.upper)
    add("--encoding", metavar="NAME")
    add("--missing", dest="missing_codes", action="append", type=_text, metavar="CODE", help="repeat for more")
    add("--codes", dest="keep", action="append", type=_codes, metavar="NAME", help="a category, exactly as spelt")
    add("--keep", action="append", type=_text, metavar="KEY", help="reverse a choice; its note gives the key")
    return parser


def _text(argument: str) -> str:
    """Under an ASCII locale, Python leaves the bytes of other letters undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _codes(name: str) -> str:
    return codes_key(_text(name))


def _ids(argument: str) -> list[str]:
    return [id.strip() for id in argument.split(",") if id.strip()]


def _sections(argument: str) -> list[str]:
    return list(Section) if argument == "all" else _ids(argument)


def _run(options: argparse.Namespace) -> list[str]:
    """Returns what the user should know of how the data were read and used."""
    out, saving = Path(options.out or ""), _kind_of_output(options)
    model_changes = _model_changes(options)
    opened = _study(options)
    protected = [options.file, options.data, options.model, options.predict, opened.origin.path]
    if is_project(options.file) and opened.origin.path:  # a project knows its sheet only by name
        protected.append(out.parent / opened.origin.path.name)
    names = opened.names if options.all_analyses else list(dict.fromkeys(options.analysis or [opened.name]))
    opened = opened.switched_to(names[0])
    study, lost = opened.on_new_file(options.data) if options.data else (opened, opened.waiting())
    losses = _losses(opened.model, study.model, lost)
    study = study.with_each(lambda each: _changed(each, model_changes) if each.name in names else each)
    study = _with_columns_as_asked(study, options)
    if _is_comparing(options) and saving != SUFFIX:
        return lost + _compare(compare(study, names), options, protected)
    if study.others and not options.analysis and saving != SUFFIX:
        lost = [*lost, f"This is “{study.name}”, of the analyses {listed(study.names, 12)}. See --analysis."]
    data = study.prepared()
    data = replace(data, notes=(*data.notes, *losses))
    keys = {text: note.put_back for note in data.notes for text in (note.text, note.anonymous) if note.put_back}
    notes = _deliver(options, saving, study, data, lost, protected)
    return [f"{note} To reverse: --keep {shlex.quote(keys[note])}" if note in keys else note for note in notes]


def _with_columns_as_asked(study: Study, options: argparse.Namespace) -> Study:
    for key in options.keep or ():
        if key.startswith(CODES):
            study.reading.data[key.removeprefix(CODES)]  # refuses a misspelt name
    for name, *levels in options.levels or ():
        present = study.prepared()[name].as_category().levels
        for level in set(levels).difference(present):
            raise Refusal(f"{name} has no level “{level}”. Its levels are {listed(present)}.")
        study = study.edited(OrderLevels(name, tuple(levels)))
    return study


def _deliver(
    options: argparse.Namespace, saving: str | None, study: Study, data: Dataset, lost: list[str], protected: list[Any]
) -> list[str]:
    out = Path(options.out or "")
    how: dict[str, Any] = {"decimal_comma": options.decimal_comma, "protected": protected}

    def deliver(table: Table, analysis: Analysis | None, notes: list[str]) -> list[str]:
        if saving:
            export.save_table(table, out, analysis=analysis, notes=notes, **how)
        else:
            print(plain(table))
        return [*lost, *(notes_of(analysis) if analysis else []), *notes]

    if options.describe:
        return deliver(describe(data), None, [note.text for note in data.notes])
    if not study.model.responses:
        advice = "Name the dependent columns with -y and the independent ones with -x, or give --model."
        raise Refusal(" ".join([*lost, advice]))
    analysis = analyze(data, study.model)
    view = replace(study.view, titles={**study.view.titles, **dict(options.title)})
    how_seen: dict[str, Any] = {"tables": options.tables, "view": view}
    if options.predict:
        rows = study.rows_to_predict(options.predict)
        notes = [f"{rows.name}: {note.text}" for note in analysis.quotable(rows).notes]
        return deliver(analysis.predict(rows), analysis, notes)
    if options.fitted:
        export.save_data(analysis, out, **how)
    elif saving == ".csv":
        if isinstance(
            result := table_or_reason(analysis.for_export(study.view), table_entries(analysis, options.tables)[0]),
            Absent,
        ):
            raise Refusal(result.reason)
        export.save_table(result, out, **how)
    elif saving == SUFFIX:
        protect(out, protected)
        save_project(study.without_unused_columns() if options.only_used_columns else study, out)
    elif saving == "/":
        export.save_folder(analysis, out, **how_seen, **how)
    elif saving in REPORT_SUFFIXES:
        notes = save_report(analysis, out, **how_seen, options=_report_options(options), protected=protected)
        return lost + notes_of(analysis) + notes
    elif saving:
        export.save_analysis(analysis, out, **how_seen, options=_report_options(options), **how)
    else:
        _print(analysis.for_export(study.view), options.tables)
    return lost + notes_of(analysis)


def _is_comparing(options: argparse.Namespace) -> bool:
    return bool(options.all_analyses or len(set(options.analysis or ())) > 1)


def _changed(analysis: Work, changes: dict[str, Any]) -> Work:
    return replace(analysis, model=Model.from_json(analysis.model.to_json() | changes))


def _compare(comparison: Comparison, options: argparse.Namespace, protected: export.Protected) -> list[str]:
    if Path(options.out or "").suffix.lower() in REPORT_SUFFIXES and not options.tables:
        name, first = next(iter(comparison.analyses.items()))
        return [
            *comparison.notes,
            *save_report(
                first,
                Path(options.out),
                view=comparison.views[name],
                options=_report_options(options),
                comparison=replace(comparison, current=name),
                protected=protected,
            ),
        ]
    if options.out:
        how = {"tables": options.tables, "decimal_comma": options.decimal_comma, "protected": protected}
        export.save_comparison(comparison, Path(options.out), options=_report_options(options), **how)
        return list(comparison.notes)
    for result in comparison_bundle(comparison, options.tables).results:
        print(paragraph(str(result)) if isinstance(result, Absent) else plain(result), end="\n\n")
    return list(comparison.notes)


def _losses(before: Model, after: Model, lost: Sequence[str]) -> list[Note]:
    """What an export says of the parts of a project that do not apply. Their own sentences may quote any cell."""
    gone = [name for name in before.used_columns if name not in after.used_columns]
    text = f"These data leave {counted(len(lost), 'part')} of the project changed or unused."
    return [anonymous_note(f"{text} The model goes without {listed(gone)}." if gone else text)] if lost else []


def _kind_of_output(options: argparse.Namespace) -> str | None:
    """A suffix, "/" for a folder, or None for the screen. It is settled first, so that a slip costs no wait."""
    for id in options.tables or ():
        if not (_is_comparing(options) and Comparison.is_own(id)):
            find_entry(id)
    if _is_comparing(options):
        if options.describe or options.fitted or options.predict:
            raise Refusal("--describe, --fitted and --predict take one analysis. Name it with --analysis.")
        if options.out is not None:
            export.suffix_among(
                Path(options.out), (*export.TABLE_SUFFIXES, SUFFIX, *([] if options.tables else [".pdf"]))
            )
    for id, _ in options.title:
        find_entry(id)
    _report_options(options)
    if options.only_used_columns and not (options.out or "").lower().endswith(SUFFIX):
        raise Refusal(f"--only-used-columns needs --out, with a name that ends in {SUFFIX}.")
    if options.out is None:
        if options.fitted:
            raise Refusal("--fitted needs --out, with a name that ends in .xlsx or .csv.")
        return None
    if options.fitted:
        return export.suffix_among(Path(options.out), export.DATA_SUFFIXES)
    if options.describe or options.predict:
        return export.suffix_among(Path(options.out), export.TABLE_SUFFIXES)
    if options.out.endswith(("/", os.sep)) or Path(options.out).is_dir():
        return "/"
    suffix = export.suffix_among(Path(options.out), (*OUT_SUFFIXES, ".csv"))
    if suffix == ".csv" and len(options.tables or ()) != 1:
        raise Refusal("A CSV holds one table. Name it with --tables, or give --out FOLDER/ for a CSV of each.")
    return suffix


def _report_options(options: argparse.Namespace) -> ReportOptions:
    return ReportOptions(options.appendix, options.decimals, not options.column_names, options.greyscale)


def _model_changes(options: argparse.Namespace) -> dict[str, Any]:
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


def _study(options: argparse.Namespace) -> Study:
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


def _print(analysis: Analysis, ids: Sequence[str] | None) -> None:
    entries = table_entries(analysis, ids or [id for id in MAIN_TABLES if id in analysis.table_ids()])
    if not ids:
        print(paragraph(" ".join(analysis.headline().sentences)), end="\n\n")
    for entry in entries:
        result = table_or_reason(analysis, entry)
        print(paragraph(str(result)) if isinstance(result, Absent) else plain(result), end="\n\n")
