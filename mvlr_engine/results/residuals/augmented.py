"""The user's data, with what the model says of each row."""

from collections.abc import Iterator

import numpy as np

from mvlr_engine.diagnostics.statistics.influence import cooks_distance, studentised
from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.rows import model_residuals, row_values
from mvlr_engine.formatting import Style
from mvlr_engine.results.common.fields import data_field, free_key
from mvlr_engine.results.common.pls_rows import response_columns, row_columns
from mvlr_engine.results.common.remarks import omission_reasons
from mvlr_engine.results.table import Table, numbers, texts
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.progress import checkpoint

Columns = Iterator[tuple[str, Floats, Style]]


def _of_residuals(whole: Fit) -> Columns:
    fit, every = whole.checked(), slice(None)
    found = row_values(fit)
    for j, response in enumerate(fit.responses):
        residuals = found.residuals[j] if fit is whole else model_residuals(whole, [j])[0]
        yield f"Fitted {response}", fit.sample.values(response) - residuals, Style.NUMBER
        yield f"Residual {response}", residuals, Style.NUMBER
        if isinstance(whole, Autoregressive):
            yield f"Filtered residual {response}", whole.innovations[j], Style.NUMBER
        yield f"Studentised {response}", studentised(fit, j, every), Style.STATISTIC
    yield "Leverage", found.leverage, Style.NUMBER
    yield "Mahalanobis D²", found.distance, Style.STATISTIC
    yield "Cook's D", cooks_distance(fit, every), Style.NUMBER


def _of_pls(fit: PartialLeastSquares) -> Columns:
    for j, response in enumerate(fit.responses):
        yield from ((f"{each.label}: {response}", each.values, each.style) for each in response_columns(fit, [j]))
    yield from ((each.label, each.values, each.style) for each in row_columns(fit))


def data_with_fit(whole: Fit) -> Table:
    """Every row of the data keeps its place. One that the fit left out is blank, and has the reason."""
    fit, data = whole.checked(), whole.data
    fields = [numbers("", free_key("Row", data.names), data.row_numbers, Style.COUNT)]
    fields += [data_field(data, name, slice(None)) for name in data.names]

    def add(label: str, values: Floats, style: Style) -> None:
        checkpoint("Adding fitted values")
        if fit.n < len(data):
            values, used = np.full(len(data), np.nan), values
            values[fit.sample.rows()] = used
        fields.append(numbers("", free_key(label, data.names), values, style))

    for column in _of_pls(whole) if isinstance(whole, PartialLeastSquares) else _of_residuals(whole):
        add(*column)
    if fit.n < len(data):
        reasons = omission_reasons(whole)
        incomplete = np.setdiff1d(whole.sample.positions(), fit.sample.positions(), assume_unique=True)
        reasons[incomplete] = "not left out: its blanks were imputed, so it has no residuals"
        fields.append(texts("", free_key("Left out", data.names), reasons))
    return Table(tuple(fields), id="data", title="Data")
