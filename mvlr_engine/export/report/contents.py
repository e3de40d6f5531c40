"""What a report holds, in order. Each format only sets these parts in its own type."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from mvlr_engine.analysis import Analysis
from mvlr_engine.export.report.printed_table import Grid, grid_of
from mvlr_engine.export.selection import Absent, figures_of, table_entries, table_or_reason
from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.section import Section
from mvlr_engine.results.summary.record import excluded_rows
from mvlr_engine.results.table import Table, texts
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.text import one_line

USUAL_SECTIONS = tuple(section for section in Section if section is not Section.WORKING)
EVIDENCE = (Section.COVARIANCE, Section.RESIDUALS, Section.WORKING)  # a reader wants the findings first
MOST_FIGURE_PAGES = 10
MOST_REPORT_CELLS = 6_000
MOST_REPORT_COLUMNS = 61
MOST_TABLE_CELLS = 100_000


@dataclass(frozen=True)
class Picture:
    figure: Figure
    png: bytes


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Exhibit:
    """A table or a picture in APA style: its number, its title, itself, and a note."""

    title: str
    lead: str
    body: Grid | bytes
    note: str
    label: str = ""


Part = Heading | Exhibit | str


@dataclass(frozen=True)
class Report:
    title: str
    parts: Sequence[Part]
    whole: bool = True
    """False for one table, which is to go into a document of the user's own."""


def report_figures(analysis: Analysis, sections: Collection[Section] | None = None) -> list[Figure]:
    """The figures to draw for a report. One that cannot be computed is left to the report to explain."""
    figures: list[Figure] = []
    for entry in _entries(analysis, sections):
        if entry.kind is Figure:
            with suppress(Refusal):
                figures += figures_of(analysis, entry, MOST_FIGURE_PAGES)
    return figures


def analysis_report(
    analysis: Analysis,
    sections: Collection[Section] | None = None,
    pictures: Sequence[Picture] = (),
    tables: Sequence[str] | None = None,
) -> Report:
    """The given tables, or else the given sections; and in any case the record."""
    entries = _entries(analysis, sections) if tables is None else table_entries(analysis, tables)
    parts: list[Part] = []
    if tables is None and Section.SUMMARY in (sections or USUAL_SECTIONS):
        parts += [Heading("Methods and results (a draft)"), *map(one_line, analysis.draft())]
    items, details = zip(*analysis.record(), strict=True)
    record = Table((texts("item", "Item", items), texts("detail", "Detail", details)), title="The data and the model")
    parts += [Heading("Data and model"), _table_exhibit(record)]
    for section in sorted(Section, key=lambda section: section in EVIDENCE):
        found = [part for entry in entries if entry.section is section for part in _parts(analysis, entry, pictures)]
        heading = [] if section is Section.SUMMARY else [Heading(section.value)]
        parts += [*heading, *found] if found else []
    kind = "Multivariate regression" if len(analysis.model.responses) > 1 else "Regression"
    return Report(one_line(f"{kind}: {analysis.data.name}"), list(_numbered(parts)))


def tables_report(title: str, results: Sequence[Table | Absent], record: Sequence[tuple[str, str]]) -> Report:
    items, details = zip(*record, strict=True)
    about = Table((texts("item", "Item", items), texts("detail", "Detail", details)), title="The data and the models")
    parts = [one_line(str(each)) if isinstance(each, Absent) else _table_exhibit(each) for each in (*results, about)]
    return Report(one_line(title), list(_numbered(parts)))


def table_report(table: Table, analysis: Analysis | None = None) -> Report:
    cells = len(table) * len(table.shown_fields)
    if cells > MOST_TABLE_CELLS:
        raise Refusal(
            f"This table has {cells:,} cells, and a document takes at most {MOST_TABLE_CELLS:,}. "
            "Export it as a workbook or as CSV."
        )
    exclusions = excluded_rows(analysis.quotable(analysis.data)) if analysis else []
    exhibit = _exhibit(table, grid_of(table), exclusions)
    return Report(exhibit.title, [exhibit], whole=False)


def _entries(analysis: Analysis, sections: Collection[Section] | None) -> list[AnyEntry]:
    wanted = USUAL_SECTIONS if sections is None else sections
    return [e for e in analysis.entries() if e.section in wanted and e.in_report and not e.length]


def _parts(analysis: Analysis, entry: AnyEntry, pictures: Sequence[Picture]) -> list[Part]:
    if entry.kind is Table:
        result = table_or_reason(analysis, entry)
        return [_absence(entry, result.reason) if isinstance(result, Absent) else _table_exhibit(result)]
    own: list[Part] = [_exhibit(each.figure, each.png) for each in pictures if each.figure.id == entry.id]
    if pictures and not own:
        try:
            analysis.figure(entry.id)
        except Refusal as refusal:
            return [_absence(entry, str(refusal))]
    return own


def _absence(entry: AnyEntry, reason: str) -> str:
    return one_line(f"{entry.title}: not available. {reason}")


def _table_exhibit(table: Table) -> Exhibit:
    columns = min(len(table.shown_fields), MOST_REPORT_COLUMNS)
    rows = min(len(table), MOST_REPORT_CELLS // columns)
    sizes = ((rows, len(table), "rows"), (columns, len(table.shown_fields), "columns"))
    cut = " and ".join(f"{shown:,} of {every:,} {what}" for shown, every, what in sizes if shown < every)
    more = [f"Only the first {cut} are shown. A workbook or CSV export has them all."] if cut else []
    return _exhibit(table, grid_of(table, rows, columns), more)


def _exhibit(result: Table | Figure, body: Grid | bytes, more: Sequence[str] = ()) -> Exhibit:
    return Exhibit(one_line(result.title), one_line(result.lead), body, one_line(" ".join([*result.footnotes, *more])))


def _numbered(parts: Sequence[Part]) -> Iterator[Part]:
    counts: Counter[str] = Counter()
    for part in parts:
        if isinstance(part, Exhibit):
            kind = "Figure" if isinstance(part.body, bytes) else "Table"
            counts[kind] += 1
            part = replace(part, label=f"{kind} {counts[kind]}")
        yield part
