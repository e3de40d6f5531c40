"""Any result, with a paper's labels in place of the names that programs use."""

from dataclasses import replace
from typing import Any

from mvlr_engine.formatting import Style
from mvlr_engine.results.common.labels import Labels
from mvlr_engine.results.entry import Result
from mvlr_engine.results.figure import Axis, Contours, Heatmap, Layer, Panel, Panels, PathDiagram
from mvlr_engine.results.table import Field, Table


def labelled(result: Result, labels: Labels) -> Result:
    title, lead, *footnotes = map(labels.within, (result.title, result.lead, *result.footnotes))
    contents: dict[str, Any] = (
        {"fields": tuple(_field(each, labels) for each in result.fields)}
        if isinstance(result, Table)
        else {"body": _body(result.body, labels)}
    )
    return replace(result, title=title, lead=lead, footnotes=tuple(footnotes), **contents)


def _field(field: Field, labels: Labels) -> Field:
    is_named_for_a_column = field.key == field.label and field.style not in (Style.P, Style.STATISTIC, Style.COUNT)
    label = labels(field.label) if is_named_for_a_column else labels.within(field.label)
    if field.key == "wilks":  # as the draft writes it
        return replace(field, style=Style.FRACTION)
    if field.style is not Style.TEXT:
        return replace(field, label=label)
    shown = {cell: field.names.get(cell) or labels.of_text(cell) for cell in set(field.values) if cell}
    return replace(field, label=label, names=shown)


def _body(body: Panels | Heatmap | PathDiagram, labels: Labels) -> Panels | Heatmap | PathDiagram:
    def each(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(labels, names))

    def axis(old: Axis) -> Axis:
        return replace(old, label=labels.of_text(old.label), categories=each(old.categories))

    def layer(old: Layer) -> Layer:
        return replace(old, labels=tuple(map(labels.within, old.labels))) if isinstance(old, Contours) else old

    def panel(old: Panel) -> Panel:
        return Panel(tuple(map(layer, old.layers)), axis(old.x), axis(old.y), labels.of_text(old.title))

    match body:
        case Heatmap():
            return replace(body, rows=each(body.rows), columns=each(body.columns))
        case PathDiagram():
            return replace(body, predictors=each(body.predictors), responses=each(body.responses))
        case Panels():
            legend = tuple((labels.of_text(name), colour) for name, colour in body.legend)
            return replace(body, panels=tuple(map(panel, body.panels)), legend=legend)
