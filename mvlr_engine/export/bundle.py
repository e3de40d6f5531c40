"""Tables at full length and full precision, with their record: what a workbook, JSON or a folder holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from mvlr_engine.analysis import Analysis
from mvlr_engine.export.selection import Absent, in_reading_order, table_entries, table_or_reason
from mvlr_engine.results.entry import AnyEntry
from mvlr_engine.results.handover.calculator import Calculator
from mvlr_engine.results.section import Section
from mvlr_engine.results.summary.record import Record, excluded_rows
from mvlr_engine.results.table import Table, texts
from mvlr_engine.support.notes import Refusal

MOST_UNASKED_ROWS = 100_000


@dataclass(frozen=True)
class Bundle:
    results: Sequence[Table | Absent]
    record: Record
    notes: Sequence[str]
    """For a format with no place for the record: the part of it that needs the user's attention."""
    record_last: bool = False
    """A workbook opens on its contents, or on data that other programs will look for on the first sheet."""
    title: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)
    """For a workbook's contents: by id and in order, the heading that each result comes under."""
    calculator: Calculator | Absent | None = None

    def in_reading_order(self) -> list[Table | Absent]:
        by_id = {result.id: result for result in self.results}
        return [by_id[id] for id in self.headings] or list(self.results)

    @property
    def tables(self) -> list[Table]:
        return [result for result in self.results if isinstance(result, Table)]

    def about(self, files: Record) -> Table:
        """The record, then what stands around each table, then the files, for a format that holds only the cells."""
        rows = list(self.record)
        for result in self.results:
            said = [str(result)] if isinstance(result, Absent) else [result.lead, *result.footnotes]
            rows += [(result.id, sentence) for sentence in said if sentence]
        items, details = zip(*rows, *files, strict=True)
        return Table((texts("item", "Item", items), texts("detail", "Detail", details)), id="about", title="About")


def table_bundle(table: Table, analysis: Analysis | None, notes: Sequence[str] = ()) -> Bundle:
    noted = [("Note", note) for note in notes]
    if analysis is None:
        return Bundle([table], noted, notes)
    return Bundle([table], analysis.record() + noted, [*notes_of(analysis), *notes])


def analysis_bundle(
    analysis: Analysis,
    ids: Sequence[str] | None = None,
    sections: Collection[Section] | None = None,
    however_long: bool = False,
) -> Bundle:
    """A table as long as the data is held only if it is short or is asked for by id, unless `however_long`."""
    entries, indispensable = table_entries(analysis, ids, sections), analysis.indispensable()
    entries += [entry for entry in indispensable if entry not in entries]

    def result(entry: AnyEntry) -> Table | Absent:
        wanted = however_long or ids is not None or entry in indispensable
        if not wanted and (rows := analysis.length(entry)) > MOST_UNASKED_ROWS:
            reason = f"It has up to {rows:,} rows. Export it on its own, or export the data with fitted values."
            return Absent(entry.id, entry.title, reason)
        return table_or_reason(analysis, entry)

    results = [result(entry) for entry in entries]
    absences = [str(each) for each in results if isinstance(each, Absent)]
    ordered = sorted(in_reading_order(entries), key=lambda entry: not analysis.is_main(entry))
    headings = {entry.id: "Main tables" if analysis.is_main(entry) else entry.section.value for entry in ordered}
    warning = analysis.warning().sentences if ids is None else ()  # a few tables need not wait for the checks
    title = " ".join([f"Results for {analysis.data.name}.", *warning])
    return Bundle(results, analysis.record(), notes_of(analysis) + absences, True, title, headings)


def calculator_or_reason(analysis: Analysis) -> Calculator | Absent:
    try:
        return analysis.calculator()
    except Refusal as refusal:
        return Absent("calculator", "Calculator", str(refusal))


def notes_of(analysis: Analysis) -> list[str]:
    return analysis.notes + excluded_rows(analysis.quotable(analysis.data))
