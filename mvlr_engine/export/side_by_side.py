"""Saving several analyses side by side, in one file that also says how each was made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from mvlr_engine.comparison import Comparison
from mvlr_engine.export.bundle import Bundle, notes_of
from mvlr_engine.export.report.contents import Report, tables_report
from mvlr_engine.export.report.options import ReportOptions
from mvlr_engine.export.selection import Absent, table_entries, table_or_reason
from mvlr_engine.results.summary.record import Record
from mvlr_engine.results.table import Table
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint


def comparison_bundle(comparison: Comparison, ids: Sequence[str] | None = None) -> Bundle:
    """The tables side by side. The id of one analysis's table gives it for each, as `id_1`, `id_2` and so on."""
    comparison = comparison.for_export()
    results = [result for id in dict.fromkeys(ids or comparison.table_ids()) for result in _results(comparison, id)]
    notes = [f"{name}: {note}" for name, each in comparison.analyses.items() for note in notes_of(each)]
    absences = [str(each) for each in results if isinstance(each, Absent)]
    return Bundle(results, _record(comparison), [*comparison.notes, *notes, *absences])


def comparison_report(comparison: Comparison, ids: Sequence[str] | None, options: ReportOptions) -> Report:
    bundle = comparison_bundle(comparison, ids)
    labels = reduce(or_, (each.labels(options.variable_labels) for each in comparison.analyses.values()))
    title = f"Analyses side by side: {comparison.first.data.name}"
    return tables_report(title, bundle.results, bundle.record, labels, options)


def _results(comparison: Comparison, id: str) -> Iterator[Table | Absent]:
    if comparison.is_own(id):
        checkpoint("Comparing analyses")
        try:
            yield comparison.table(id)
        except Refusal as refusal:
            yield Absent(id, comparison.titles().get(id, "That table"), str(refusal))
        return
    for place, (name, analysis) in enumerate(comparison.analyses.items(), 1):
        result = table_or_reason(analysis, table_entries(analysis, [id])[0])
        yield replace(result, id=f"{id}_{place}", title=f"{name}: {result.title}")


def _record(comparison: Comparison) -> Record:
    """What is true of all the analyses is said once."""
    records = {name: each.record() for name, each in comparison.analyses.items()}
    common = [item for item in next(iter(records.values())) if all(item in record for record in records.values())]
    own = (
        (f"{name}: {heading.lower()}", text)
        for name, record in records.items()
        for heading, text in record
        if (heading, text) not in common
    )
    return [*common, *own, *(("Note", note) for note in comparison.notes)]
