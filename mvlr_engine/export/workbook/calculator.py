"""The Calculator as an operator sees it: settings to type, predictions, and what to beware of."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mvlr_engine.analysis import Input
from mvlr_engine.dataset import Kind
from mvlr_engine.export.report.printed_table import printed_width
from mvlr_engine.export.workbook.cells import DATE_FORMATS, FIRST_SOUND_SERIAL, row_height
from mvlr_engine.export.workbook.pad import Cell, EveryDigit, Pad, address, write_formula
from mvlr_engine.export.workbook.workings import State, Workings, serial, write_workings
from mvlr_engine.formatting import Style, decimals
from mvlr_engine.preparation.derive import undo
from mvlr_engine.results.handover.calculator import Calculator, Outcome
from mvlr_engine.support.text import one_line, writable

CALCULATOR, WORKINGS = "Calculator", "Calculation"
MOST_INPUTS_ON_TOP = 12
LAST_COLUMN, ROW_HEIGHT = 6, 20
HORIZONS = ("The next row", "The long run")
_NAVY, _GREY, _RULE = "#1F3A5F", "#555555", "#D0D5DD"
_TONES = {
    "bad": {"font_color": "#9C1C1C", "bg_color": "#FDE7E7"},
    "doubtful": {"font_color": "#7A4B00", "bg_color": "#FFE9C7"},
}
_UNDOING = {"log": "EXP({})", "sqrt": "MAX({},0)^2"}


def add_calculator(book: Any, model: Calculator) -> None:
    face = _Face(book, model)
    work = write_workings(Pad(book, WORKINGS), model, face.typed, face.is_next_row)
    face.write(work)


def _first_true(cases: Sequence[tuple[Cell, Cell | str]], otherwise: Cell | str) -> Cell:
    """Nested IFs. Plain text is always our own."""
    found = _text(otherwise)
    for condition, result in reversed(cases):
        value = _text(result).value if condition.value else found.value
        found = Cell(f"IF({condition},{_text(result)},{found})", value)
    return found


def _text(given: Cell | str) -> Cell:
    return given if isinstance(given, Cell) else Cell(f'"{given}"', given)


class _Face:
    def __init__(self, book: Any, model: Calculator) -> None:
        self._book, self._model, self._page = book, model, book.add_worksheet(CALCULATOR)
        self._styles: dict[str, Any] = {}
        names = [each.name for each in model.inputs] + [each.name for each in model.outcomes]
        levels = [level for each in model.inputs for level in each.levels]
        name, value = (max(map(printed_width, texts), default=0) + 4 for texts in (names, levels))
        self._widths = [min(max(name, 20), 40), min(max(value, 16), 32), 14, 14, 13, 13, 33]
        # The settings come first, unless they would push the predictions off the screen.
        top, settings = 4 if model.caution else 3, len(model.inputs) + (model.carried is not None)
        if settings <= MOST_INPUTS_ON_TOP:
            self._inputs_at, self._outcomes_at = top, top + settings + 2
        else:
            self._outcomes_at, self._inputs_at = top, top + len(model.outcomes) + 4
        self._notes_at = top + settings + len(model.outcomes) + 6
        rows = enumerate(model.inputs, self._inputs_at + 1)
        self.typed = {each.name: Cell(f"{CALCULATOR}!{address(row, 1)}", None) for row, each in rows}
        self._horizon = self._inputs_at + settings if model.carried is not None else None
        self.is_next_row = self._chooses(HORIZONS[0]) if self._horizon else None

    def write(self, work: Workings) -> None:
        page, model = self._page, self._model
        for column, width in enumerate(self._widths):
            page.set_column(column, column, width)
        page.set_default_row(ROW_HEIGHT)
        page.write_string(0, 0, CALCULATOR, self._style(bold=True, font_size=18, font_color=_NAVY))
        page.set_row(0, 30)
        self._paragraph(1, f"{model.subject}. Change the yellow cells, and the predictions follow.", font_color=_GREY)
        if model.caution:
            self._paragraph(2, model.caution, bold=True, **_TONES["doubtful"])
        self._inputs(work)
        self._outcomes(work)
        for row, note in enumerate([*model.notes, "The sheet is protected against slips, with no password."]):
            self._paragraph(self._notes_at + row, note, font_color=_GREY, font_size=10)
        page.hide_gridlines(2)
        page.set_paper(9)  # A4
        page.fit_to_pages(1, 0)
        page.set_tab_color(_NAVY)
        page.protect("", {"format_columns": True, "format_rows": True, "format_cells": True})
        if self._inputs_at < self._outcomes_at:
            page.set_selection(self._inputs_at + 1, 1, self._inputs_at + 1, 1)

    def _inputs(self, work: Workings) -> None:
        page, model, first = self._page, self._model, self._inputs_at + 1
        self._headings(
            self._inputs_at,
            "Setting",
            "Value",
            "Lowest in data",
            "Highest in data",
            "Set in MvLR" if model.chosen else "",
        )
        for row, each in enumerate(model.inputs, first):
            self._name(row, each.name)
            self._setting(row, 1, each, each.typical, locked=False, bg_color="#FFF9D6", border=1, font_color="#0B3D91")
            if each.levels:
                self._offer(row, f"={work.levels[each.name].on(WORKINGS)}")
            else:
                self._setting(row, 2, each, each.low, font_color=_GREY)
                self._setting(row, 3, each, each.high, font_color=_GREY)
            if model.chosen:
                self._setting(row, 4, each, each.number(model.chosen[each.name]), font_color=_GREY)
            state = work.states[each.name].on(WORKINGS)
            asking = "Choose from the list" if each.levels else f"Type a {each.kind}"
            flags = (
                "",
                "Below the range of the data",
                "Above the range of the data",
                "The model cannot take this value",
                asking,
            )
            formula = f"CHOOSE({state}+1,{','.join(_text(flag).text for flag in flags)})"
            write_formula(page, row, LAST_COLUMN, Cell(formula, flags[state.value]), self._ruled(indent=1))
        if model.inputs:
            rows = (first, LAST_COLUMN, first + len(model.inputs) - 1, LAST_COLUMN)
            self._tint(rows, "bad", f'AND(LEN(G{first + 1})>0,RIGHT(G{first + 1},4)<>"data")')
            self._tint(rows, "doubtful", f"LEN(G{first + 1})>0")
        if self._horizon:
            self._name(self._horizon, "Forecast for")
            style = self._ruled(align="right", locked=False, bg_color="#FFF9D6", border=1, font_color="#0B3D91")
            page.write_string(self._horizon, 1, HORIZONS[0], style)
            self._offer(self._horizon, list(HORIZONS))

    def _chooses(self, horizon: str) -> Cell:
        return Cell(f'EXACT({CALCULATOR}!{address(self._horizon or 0, 1)},"{horizon}")', horizon == HORIZONS[0])

    def _setting(self, row: int, column: int, each: Input, number: float, **look: Any) -> None:
        if each.levels:  # in a cell formatted as text, Excel leaves 01 and =x as they are
            style = self._ruled(num_format="@", align="right", **look)
            self._page.write_string(row, column, writable(each.levels[int(number)]), style)
            return
        display = "General"
        if each.kind is Kind.DATE and serial(each, each.low) >= FIRST_SOUND_SERIAL:
            display = DATE_FORMATS["D"] if each.step >= 1 else "yyyy-mm-dd hh:mm"
        elif column > 1 and number != float(f"{number:.7g}"):
            display = _display(number, (each.high - each.low) / 10)
        self._page.write_number(row, column, EveryDigit(serial(each, number)), self._ruled(num_format=display, **look))

    def _offer(self, row: int, source: str | list[str]) -> None:
        self._page.data_validation(
            row, 1, row, 1, {"validate": "list", "source": source, "error_message": "Choose from the list."}
        )

    def _outcomes(self, work: Workings) -> None:
        model, top = self._model, self._outcomes_at
        ends = [f"{model.level} {end}" if model.margins else "" for end in ("low", "high")]
        is_limited = any(each.limits != (None, None) for each in model.outcomes)
        self._headings(
            top, "Result", "Predicted", *ends, *(("Lower limit", "Upper limit", "Verdict") if is_limited else ())
        )
        row = top + len(model.outcomes) + 2
        style = self._style(text_wrap=True, indent=1, bg_color="#F2F4F7")
        self._page.merge_range(row, 0, row, LAST_COLUMN, "", style)
        status = write_formula(self._page, row, 0, self._status(work), style)
        refused, extrapolates = (
            Cell(f'LEFT({status},{len(words)})="{words}"', status.value.startswith(words))
            for words in ("No prediction", "Extrapolation")
        )
        self._tint((row, 0, row, LAST_COLUMN), "bad", refused.text)
        self._tint((row, 0, row, LAST_COLUMN), "doubtful", extrapolates.text)
        for row, outcome in enumerate(model.outcomes, top + 1):
            self._outcome(row, outcome, work, refused, extrapolates)
        verdicts, first = (top + 1, LAST_COLUMN, top + len(model.outcomes), LAST_COLUMN), f"G{top + 2}"
        self._tint(verdicts, "bad", f'LEFT({first},7)="Outside"')
        self._tint(verdicts, "doubtful", f'LEFT({first},11)="Within, but"')

    def _status(self, work: Workings) -> Cell:
        inputs, first = self._model.inputs, self._inputs_at + 1
        worst, culprit = work.worst.on(WORKINGS), work.culprit.on(WORKINGS)
        names = f"{address(first, 0)}:{address(first + max(len(inputs), 1) - 1, 0)}"

        def naming(before: str, after: str) -> Cell:
            name = one_line(inputs[culprit.value - 1].name) if inputs else ""
            return Cell(f'"{before}"&INDEX({names},{culprit})&"{after}"', before + name + after)

        outside = Cell("FALSE", False) if self._model.pattern else worst
        cases: list[tuple[Cell, Cell | str]] = [
            (
                Cell(f"{worst}>={State.UNUSABLE}", worst.value >= State.UNUSABLE),
                naming("No prediction: correct the value of ", "."),
            ),
            (work.overflows.on(WORKINGS), "No prediction: these settings are too large."),
            (work.inestimable.on(WORKINGS), "No prediction: the data hold nothing like this combination of settings."),
            (
                outside,
                naming("Extrapolation: ", " is outside the range of the data, so the predictions may be far out."),
            ),
            (work.unusual.on(WORKINGS), "Extrapolation: taken together, these settings are unlike any in the data."),
        ]
        if self.is_next_row:
            is_neither = Cell(f"IFERROR({'+'.join(self._chooses(each).text for each in HORIZONS)}=0,TRUE)", False)
            cases.insert(0, (is_neither, "No prediction: choose what to forecast."))
        is_whole = self._model.r_inverse is not None
        return _first_true(cases, "The data cover these settings." if is_whole else "Each setting is within its range.")

    def _outcome(self, row: int, outcome: Outcome, work: Workings, refused: Cell, extrapolates: Cell) -> None:
        centre = work.values[outcome.response].on(WORKINGS)
        numbers = [centre]
        if work.margins:
            half = work.margins[outcome.response].on(WORKINGS)
            numbers += [
                Cell(f"{centre}-{half}", centre.value - half.value),
                Cell(f"{centre}+{half}", centre.value + half.value),
            ]
        if made := outcome.undoing:
            numbers = [Cell(_UNDOING[made.function].format(each), undo(made, np.array(each.value))) for each in numbers]
        self._name(row, outcome.name)
        display, shown = _display(numbers[0].value, outcome.spread), []
        for column, number in enumerate(numbers, 1):
            absent = "No result" if column == 1 else ""
            formula = _first_true(
                [(refused, absent)],
                Cell(f'IFERROR({number},"{absent}")', float(number.value) if math.isfinite(number.value) else absent),
            )
            style = self._ruled(num_format=display, align="right", bold=column == 1)
            shown.append(write_formula(self._page, row, column, formula, style))
        limits = {}
        for column, side, limit in zip((4, 5), "<>", outcome.limits, strict=True):
            if limit is not None:
                style = self._ruled(num_format=display if made else "General", font_color=_GREY)
                self._page.write_number(row, column, EveryDigit(limit), style)
                limits[side] = Cell(address(row, column), limit)
        if limits:
            verdict = _verdict(shown, limits, extrapolates, bool(self._model.caution))
            write_formula(self._page, row, LAST_COLUMN, verdict, self._ruled(indent=1))

    def _headings(self, row: int, *texts: str) -> None:
        for column in range(LAST_COLUMN + 1):
            side = {"indent": 1} if column in (0, LAST_COLUMN) else {"align": "right"}
            style = self._style(bold=True, font_color="#FFFFFF", bg_color=_NAVY, **side)
            self._page.write(row, column, texts[column] if column < len(texts) else "", style)

    def _name(self, row: int, name: str) -> None:
        for column in range(1, LAST_COLUMN + 1):
            self._page.write_blank(row, column, None, self._ruled())
        self._page.write_string(row, 0, one_line(name), self._ruled(indent=1, text_wrap=True))
        self._page.set_row(row, max(ROW_HEIGHT, row_height(name, self._widths[0] - 3)))

    def _paragraph(self, row: int, text: str, **look: Any) -> None:
        style = self._style(text_wrap=True, **look)
        self._page.merge_range(row, 0, row, LAST_COLUMN, "", style)
        self._page.write_string(row, 0, one_line(text), style)
        self._page.set_row(row, 5 + row_height(text, sum(self._widths) - 6))

    def _tint(self, cells: tuple[int, int, int, int], tone: str, condition: str) -> None:
        style = self._book.add_format(_TONES[tone])
        self._page.conditional_format(
            *cells, {"type": "formula", "criteria": f"={condition}", "format": style, "stop_if_true": True}
        )

    def _ruled(self, **look: Any) -> Any:
        return self._style(**{"bottom": 1, "border_color": _RULE, **look})

    def _style(self, **look: Any) -> Any:
        if (key := repr(look)) not in self._styles:
            self._styles[key] = self._book.add_format({"valign": "vcenter", **look})
        return self._styles[key]


def _verdict(shown: Sequence[Cell], limits: dict[str, Cell], extrapolates: Cell, is_doubted: bool) -> Cell:
    """Of the prediction, and of its interval if it has one."""

    def beyond(cells: Sequence[Cell]) -> Cell:
        pairs = [(cell, side, limit) for cell in cells for side, limit in limits.items()]
        numbers = [
            (cell.value - limit.value) * (1 if side == ">" else -1)
            for cell, side, limit in pairs
            if not isinstance(cell.value, str)
        ]
        return Cell(
            f"OR({','.join(f'{cell}{side}{limit}' for cell, side, limit in pairs)})", any(each > 0 for each in numbers)
        )

    centre, *ends = shown
    cases: list[tuple[Cell, Cell | str]] = [
        (Cell(f"NOT(ISNUMBER({centre}))", isinstance(centre.value, str)), ""),
        (beyond([centre]), "Outside the limits"),
        (extrapolates, "Within, but by extrapolation"),
    ]
    if ends:
        cases.append((beyond(ends), "Within, but a result may not be"))
    sure = "Within the limits" if ends else "Within, but the margin is unknown"
    return _first_true(cases, "Within, but see the warning above" if is_doubted else sure)


def _display(value: float, spread: float) -> str:
    """Four digits of the value, or more if it takes more to show two of its spread."""
    places = decimals(value, Style.NUMBER) if math.isfinite(value) else 0
    if places is None:
        return "General"
    if 0 < spread < math.inf:
        places = min(max(places, 1 - math.floor(math.log10(spread))), 3 - math.floor(math.log10(spread)), 10)
    return f"#,##0.{'0' * places}".removesuffix(".")
