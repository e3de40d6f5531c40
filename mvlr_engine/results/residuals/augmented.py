"""The user's data, with what the model says of each row."""

from dataclasses import replace

import numpy as np

from mvlr_engine.analysis import Analysis
from mvlr_engine.diagnostics.statistics.influence import cooks_distance, studentised
from mvlr_engine.export.bundle import Bundle, table_bundle
from mvlr_engine.fitting.rows import fitted_values, row_values
from mvlr_engine.results.common.fields import data_field, free_key
from mvlr_engine.results.formatting import Style
from mvlr_engine.results.table import Table, numbers, texts
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.progress import checkpoint


def augmented_bundle(analysis: Analysis) -> Bundle:
    """Every row of the data keeps its place. One that the fit left out is blank, and has the reason."""
    fit, data = analysis.fit, analysis.data
    fields = [numbers("", free_key("Row", data.names), data.row_numbers, Style.COUNT)]
    fields += [data_field(data, name, slice(None)) for name in data.names]

    def add(label: str, values: Floats, style: Style = Style.NUMBER) -> None:
        checkpoint("Adding fitted values")
        if fit.n < len(data):
            values, used = np.full(len(data), np.nan), values
            values[fit.sample.rows()] = used
        fields.append(numbers("", free_key(label, data.names), values, style))

    found, every = row_values(fit), slice(None)
    for j, response in enumerate(fit.responses):
        add(f"Fitted {response}", fitted_values(fit, j))
        add(f"Residual {response}", found.residuals[j])
        add(f"Studentised {response}", studentised(fit, j, every), Style.STATISTIC)
    add("Leverage", found.leverage)
    add("Mahalanobis D²", found.distance, Style.STATISTIC)
    add("Cook's D", cooks_distance(fit, every))
    if fit.n < len(data):
        omitted, reasons = analysis.table("omitted_rows"), np.full(len(data), None, object)
        reasons[omitted.positions] = omitted["reason"]
        fields.append(texts("", free_key("Left out", data.names), reasons))
    table = Table(tuple(fields), id="data", title="Data")
    return replace(table_bundle(table, analysis), record_last=True)
