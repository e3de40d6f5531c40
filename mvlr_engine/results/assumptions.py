"""The Residuals section."""

from mvlr_engine.diagnostics.card import Verdict, qualification, report_card
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.results import order_plots, row_tables
from mvlr_engine.results.entry import AnyEntry, Entry, Section
from mvlr_engine.results.figure import Figure
from mvlr_engine.results.options import fixed
from mvlr_engine.results.row_plots import COLOUR, RESPONSE_PAGES
from mvlr_engine.results.table import Table, texts

VERDICT_NAMES = {verdict.value: verdict.replace("_", " ").capitalize() for verdict in Verdict} | {"ok": "OK"}


def checks(fit: Fit) -> Table:
    card = report_card(fit)
    fields = (
        texts("check", "Check", [check.id for check in card], names={check.id: check.title for check in card}),
        texts("verdict", "Verdict", [check.verdict.value for check in card], names=VERDICT_NAMES),
        texts("message", "Finding", [check.message for check in card]),
    )
    remedies = {remedy.label: remedy for check in card for remedy in check.remedies}
    footnote = "A verdict weighs the size of a departure as well as its p, and allows for the number of tests."
    return Table(fields, (footnote,), tuple(remedies.values()), lead=qualification(fit))


_HERE = Section.RESIDUALS
ENTRIES: tuple[AnyEntry, ...] = (
    Entry("checks", "Report card", _HERE, "Report card", Table, checks, slow=True),
    Entry(
        "residual_order",
        "Residuals in order",
        _HERE,
        "In order",
        Figure,
        order_plots.residual_order,
        (fixed("show", "Show", order_plots.VIEWS), RESPONSE_PAGES.option, COLOUR),
    ),
    Entry(
        "observations",
        "All rows",
        _HERE,
        "All rows",
        Table,
        row_tables.observations,
        (row_tables.RESPONSE,),
        per_row=True,
    ),
)
