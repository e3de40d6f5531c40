"""Picking rows by a condition on one column."""

import numpy as np

from mvlr_engine.dataset import NO_LEVEL, Column, Kind
from mvlr_engine.reading import parse_cell
from mvlr_engine.support.arrays import Mask
from mvlr_engine.support.notes import Refusal, listed

FOR_CATEGORIES = ("is", "is not", "is missing")
FOR_NUMBERS = ("is between", "is below", "is at most", "is above", "is at least", *FOR_CATEGORIES)


def operators_for(kind: Kind) -> tuple[str, ...]:
    return FOR_CATEGORIES if kind is Kind.CATEGORY else FOR_NUMBERS


def operand_count(operator: str) -> int:
    return {"is missing": 0, "is between": 2}.get(operator, 1)


def rows_where(column: Column, operator: str, operands: tuple[str, ...]) -> Mask:
    """A missing cell meets no condition but “is missing”."""
    if operator not in operators_for(column.kind) or len(operands) != operand_count(operator):
        raise Refusal(f"The condition “{operator}” does not apply to {column.name}, which is a {column.kind}.")
    values = column.values
    missing: Mask = values == NO_LEVEL if column.kind is Kind.CATEGORY else np.isnan(values)
    if operator == "is missing":
        return missing
    if operator == "is not" and column.kind is Kind.CATEGORY and operands[0] not in column.levels:
        return ~missing  # a level that has gone must not let all the others in
    bounds = sorted(_operand(column, text) for text in operands)
    low, high = bounds[0], bounds[-1]
    # A date with no time stands for the whole of its day.
    whole_day = column.kind is Kind.DATE and high.is_integer()
    below: Mask = values < low
    above: Mask = values >= high + 1 if whole_day else values > high
    outside = below | above
    meets = {"is below": below, "is above": above, "is at most": ~above, "is at least": ~below, "is not": outside}
    return meets.get(operator, ~outside) & ~missing


def _operand(column: Column, text: str) -> float:
    if column.kind is Kind.CATEGORY:
        if text not in column.levels:
            raise Refusal(f"{column.name} has no level “{text}”. Its levels are {listed(column.levels)}.")
        return float(column.levels.index(text))
    value = parse_cell(text, column.kind)
    if np.isnan(value):
        raise Refusal(f"The condition on {column.name} needs a {column.kind} to compare with.")
    return value
