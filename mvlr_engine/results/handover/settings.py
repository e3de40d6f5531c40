"""The settings that a manager's report is about, and what may be said of them."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import Kind, date_text
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.formatting import Style, format_number
from mvlr_engine.inference.optimising.best import Optimum, optimum
from mvlr_engine.inference.optimising.merit import responses_with_goals
from mvlr_engine.inference.predicting.inputs import Input, all_inputs, completed, input_names, usual_point
from mvlr_engine.inference.predicting.limits import limited_responses
from mvlr_engine.inference.selection.candidates import removed_terms
from mvlr_engine.model import Point, columns_of
from mvlr_engine.results.common.labels import Labels
from mvlr_engine.results.handover.outcomes import rounded
from mvlr_engine.results.table import Table, texts
from mvlr_engine.support.notes import Refusal, counted, listed

MOST_ROWS, MOST_LEFT_OUT = 12, 3
SIDE_BY_SIDE = ((3, 22), (2, 38))  # so many settings on a line, if each takes no more letters than this


@dataclass(frozen=True, eq=False)
class Settings:
    point: Point
    best: Optimum | None = None
    """If they are the optimum for the goals."""
    chosen: Point | None = None
    """The user's own, on the Predict page, unless they are the usual ones or the optimum."""
    why_not_best: str = ""


def settings_of(fit: Fit, on_screen: Point) -> Settings:
    point = completed(fit, on_screen)
    chosen = None if point == usual_point(fit) else point
    has_goal = responses_with_goals(fit) or any(fit.responses[j] in fit.model.goals for j in limited_responses(fit))
    if not has_goal:
        return Settings(point, None, chosen, "No goals were set.")
    try:
        best = optimum(fit, point)
    except Refusal:
        return Settings(point, None, chosen, "The goals could not be pursued with this model.")
    return Settings(best.point, best, None if point == best.point else chosen)


def settings_table(fit: Fit, labels: Labels, settings: Settings, heading: str) -> Table | str:
    """Or, where they would not fit on the page, a sentence that says where they are."""
    every = all_inputs(fit)
    names = [labels(each.name) + (" (fixed)" if settings.best and each.is_locked(fit.model) else "") for each in every]
    values = [_value(each, each.number(settings.point[each.name])) for each in every]
    if len(every) <= MOST_ROWS:
        fields = [texts("input", "Input", names), texts("value", heading, values, bold=np.ones(len(every), bool))]
        if settings.best and settings.chosen:
            own = [_value(each, each.number(settings.chosen[each.name])) for each in every]
            fields.append(texts("chosen", "Set by hand", own))
        return Table((*fields, texts("range", "Range in the data", map(_range, every))))
    widest = max(map(len, names)) + max(map(len, values)) - 7
    for count, most in reversed(SIDE_BY_SIDE):
        if len(every) <= count * MOST_ROWS and widest <= most:
            return _side_by_side(names, values, count)
    where = "the sheet Best settings" if settings.best else "the Calculator"
    return f"The {len(every):,} settings are too many to list here. The exported workbook has them, on {where}."


def left_out(fit: Fit, labels: Labels) -> list[str]:
    """A sentence on the inputs that a search dropped, or none. Whoever runs the process must still set them."""
    used = {*fit.design.predictors, *input_names(fit)}

    def is_gone(name: str) -> bool:
        made = fit.data[name].derivation if name in fit.data else None
        return used.isdisjoint([name, *(made.sources if made else ())])

    names = [labels(name) for name in columns_of(removed_terms(fit)) if is_gone(name)]
    them = "it" if len(names) == 1 else "them"
    sentence = f"Tried, and left out of the model: {listed(names, MOST_LEFT_OUT)}. Keep {them} within the range tried."
    return [sentence] if names else []


def _side_by_side(names: list[str], values: list[str], count: int) -> Table:
    rows, fields = -(-len(names) // count), []
    for start in range(0, len(names), rows):
        own = [("", "")] * rows
        own[: len(names) - start] = list(zip(names, values, strict=True))[start : start + rows]
        fields.append(texts(f"input {start}", "Input", [name for name, _ in own]))
        fields.append(texts(f"value {start}", "Value", [value for _, value in own], bold=np.ones(rows, bool)))
    return Table(tuple(fields))


def _value(each: Input, number: float) -> str:
    """As finely as the data were recorded, or as the user typed it."""
    if each.levels:
        return each.levels[int(number)]
    if each.kind is Kind.DATE:
        return date_text(number)
    is_finer = number not in (each.typical, each.snapped(np.array(number))) and number == float(f"{number:.6g}")
    return format_number(number, Style.EXACT) if is_finer else rounded(number, 10 * each.step)


def _range(each: Input) -> str:
    if each.levels:
        return counted(len(each.levels), "kind")
    if each.kind is Kind.DATE:
        return f"{date_text(each.low)} to {date_text(each.high)}"
    return f"{rounded(each.low, 10 * each.step)} to {rounded(each.high, 10 * each.step)}"
