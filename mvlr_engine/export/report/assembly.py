"""Putting a report together, with its pictures if there is something to draw them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol

from mvlr_engine.analysis import Analysis
from mvlr_engine.export.report.contents import Picture, Report, analysis_report, report_figures
from mvlr_engine.export.report.manager import manager_report
from mvlr_engine.export.report.options import ReportOptions
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.section import Section


class Illustrator(Protocol):
    """Does what needs Qt, which the engine never loads."""

    def pictures(self, figures: Sequence[Figure]) -> tuple[list[Picture], list[str]]:
        """With a note for each cause that kept some out."""

    def pdf(self, report: Report) -> bytes: ...


def assembled(
    analysis: Analysis,
    tables: Sequence[str] | None,
    sections: Collection[Section] | None,
    options: ReportOptions,
    illustrator: Illustrator | None,
) -> tuple[Report, list[str]]:
    """The report, which opens with any notes on its pictures; and those notes."""
    pictures, notes = list[Picture](), list[str]()
    if options.for_manager:
        briefing = analysis.briefing(analysis.labels(options.variable_labels))
        if illustrator:
            pictures, notes = illustrator.pictures([replace(f, greyscale=options.greyscale) for f in briefing.figures])
        report = manager_report(briefing, pictures)
    else:
        if illustrator and tables is None:
            pictures, notes = illustrator.pictures(report_figures(analysis, sections, options))
        report = analysis_report(analysis, sections, pictures, tables, options)
    return replace(report, parts=[*notes, *report.parts]), notes
