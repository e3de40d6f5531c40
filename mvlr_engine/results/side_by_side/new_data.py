"""Which of several analyses does best on the same new data."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.diagnostics.new_data.verdict import judgement_of
from mvlr_engine.results.common.fields import repeated
from mvlr_engine.results.new_data.tables import validation
from mvlr_engine.results.side_by_side.sides import Side
from mvlr_engine.results.table import Field, Table, texts
from mvlr_engine.support.notes import Refusal


def errors_on_new_data(sides: Sequence[Side]) -> Table:
    """One that cannot be checked is told in a note."""
    tables, notes = {}, []
    for side in sides:
        try:
            tables[side.name] = validation(side.fit)
            notes.append(f"“{side.name}”: {judgement_of(side.fit).headline}")
        except Refusal as refusal:
            notes.append(f"“{side.name}”: {refusal}")
    if not tables:
        raise Refusal(" ".join(notes))
    names = np.concatenate([repeated([name], len(table)) for name, table in tables.items()])
    fields = [
        Field(each.key, each.label, np.concatenate([table[each.key] for table in tables.values()]), each.style)
        for each in next(iter(tables.values())).fields
        if each.key in ("response", "rows", "rmse", "expected_rmse", "bias", "r2")
    ]
    footnote = "Error is the root mean square of observed less predicted. The best of many here is a little flattered."
    return Table((texts("analysis", "Analysis", names), *fields), (footnote,), lead=" ".join(notes))
