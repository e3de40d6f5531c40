"""Plots of the rows in their order."""

import numpy as np

from mvlr_engine.arrays import Floats
from mvlr_engine.diagnostics.influence import EVERY, studentised, weighted
from mvlr_engine.fitting.fit import Fit, ratio
from mvlr_engine.fitting.rows import fitted_values
from mvlr_engine.fitting.sample import Rows
from mvlr_engine.results.figure import ALERT, Axis, Figure, Layer, Line, Panel, Panels
from mvlr_engine.results.row_plots import (
    RESPONSE_PAGES,
    Marks,
    column_axis,
    column_places,
    drift,
    excluded_footnote,
    left_out,
    residual_axis,
    sigma_guides,
)

RAW, STUDENTISED, OBSERVED = VIEWS = ("Residuals", "Studentised", "Observed and fitted")
MOST_SORTED = 50_000  # more points than this are never joined up, so their order does not show


def _order_axis(fit: Fit) -> Axis:
    return column_axis(fit.data[fit.model.order_by]) if fit.model.order_by else Axis("Row")


def _order_places(fit: Fit, rows: Rows) -> Floats:
    name = fit.model.order_by
    return column_places(fit.data[name], rows) if name else fit.data.row_numbers[rows].astype(np.float64)


def residual_order(fit: Fit, show: str, responses: str, colour: str) -> Figure:
    in_order = show == OBSERVED or fit.n <= MOST_SORTED or not fit.model.order_by
    among = fit.sample.in_time() if in_order else EVERY
    marks, x = Marks.of(fit, colour, among), _order_places(fit, fit.sample.rows(among))
    excluded, _, excluded_y = left_out(fit)
    excluded_x = _order_places(fit, excluded)

    def strip(j: int) -> Panel:
        name, sigma = fit.responses[j], float(fit.sigma()[j])
        layers: tuple[Layer, ...]
        if show == OBSERVED:
            axis, hollow = Axis("Value"), fit.data[name].values[excluded]
            layers = (marks.points(x, fit.sample.values(name)[among]), Line(x, fitted_values(fit, j)[among], ALERT))
        else:
            if show == RAW:
                axis, y, hollow = residual_axis(fit), weighted(fit, j, among), excluded_y[j]
            else:
                axis, y, hollow, sigma = Axis(show), studentised(fit, j, among), ratio(excluded_y[j], sigma), 1.0
            layers = (*sigma_guides(sigma), marks.points(x, y, joined=in_order), drift(x, y))
        return Panel((*layers, *marks.excluded(excluded, excluded_x, hollow)), _order_axis(fit), axis, name)

    panels = tuple(map(strip, RESPONSE_PAGES.chosen(fit, responses)))
    reading = (
        "Points are observed, and the line is fitted."
        if show == OBSERVED
        else "The curve follows the local average. Runs, waves or a drift mean that rows are not independent."
    )
    title = "" if show == RAW else f"{show}{' residuals' * (show == STUDENTISED)} in order"
    return Figure(Panels(panels, share_x=True, legend=marks.legend), (reading, *excluded_footnote(fit)), title=title)
