"""What to expect at some settings: the predictions beside what is wanted, as a table and as a picture."""

from collections.abc import Mapping

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.formatting import Style, format_number, level_text
from mvlr_engine.inference.predicting.prediction import Predictions
from mvlr_engine.model import MAXIMISE, MINIMISE
from mvlr_engine.results.common.labels import Labels
from mvlr_engine.results.figure import ALERT, MUTED, Axis, Colour, Figure, Guide, Intervals, Layer, Panel, Panels
from mvlr_engine.results.handover.outcomes import Outcome, rounded
from mvlr_engine.results.table import Table, texts
from mvlr_engine.support.arrays import Floats

_AIMS = {MAXIMISE: "as high as possible", MINIMISE: "as low as possible"}


def chance_text(chance: float) -> str:
    """In whole numbers, and never a certainty."""
    if np.isnan(chance):
        return "unknown"
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def predictions_table(
    found: Predictions, labels: Labels, outcomes: list[Outcome], chances: Mapping[int, float]
) -> Table:
    fit, cells = found.fit, [_numbers(found, each) for each in outcomes]
    shown = [[rounded(number, each.spread) for number in row] for each, row in zip(outcomes, cells, strict=True)]
    level = level_text(fit.model.confidence)
    fields = (
        texts("result", "Result", [labels(each.name) for each in outcomes]),
        texts("wanted", "Wanted", [_wanted(fit, each) for each in outcomes]),
        texts("predicted", "Predicted", [row[0] for row in shown], bold=np.ones(len(outcomes), bool)),
        texts("range", "Likely range", [low and f"{low} to {high}" for _, low, high in shown]),
        texts(
            "chance",
            "Within limits",
            [chance_text(chances[each.response]) if each.response in chances else "" for each in outcomes],
        ),
    )
    notes = [f"If the model holds, {level} of new results fall in the likely range."]
    if len(outcomes) < fit.m:
        notes.append(f"These are {len(outcomes)} of the {fit.m:,} results; the exported workbook has them all.")
    return Table(fields, tuple(notes))


def predictions_picture(found: Predictions, labels: Labels, outcomes: list[Outcome]) -> Figure:
    fit, tail = found.fit, (1 - found.fit.model.confidence) / 2
    rows = Axis(categories=("In the data", "Predicted"))

    def panel(outcome: Outcome) -> Panel:
        past = np.quantile(fit.sample.observed(fit.responses[outcome.response]), [0.5, tail, 1 - tail])
        target = _target(fit, outcome)
        layers: tuple[Layer, ...] = (
            *(Guide(limit, vertical=True, colour=ALERT) for limit in outcome.limits if limit is not None),
            *([] if target is None else [Guide(target, vertical=True, dashed=False)]),
            _bar(0, outcome.restored(past), MUTED),
            _bar(1, _numbers(found, outcome), 0),
        )
        return Panel(layers, Axis(labels(outcome.name)), rows)

    note = f"Each bar spans {level_text(fit.model.confidence)} of results, with a dot at the middle one."
    note += " Dashed lines are limits." * any(each.limits != (None, None) for each in outcomes)
    note += " A solid upright line is a target." * any(_target(fit, each) is not None for each in outcomes)
    columns = len(outcomes) if len(outcomes) <= 3 else -(-len(outcomes) // 2)
    body = Panels(tuple(map(panel, outcomes)), columns, share_y=True)
    return Figure(body, (note,), id="outlook", title="What is predicted, beside what the data held")


def _bar(place: float, numbers: Floats, colour: Colour) -> Intervals:
    centre, low, high = numbers[:, None]
    return Intervals(np.array([place], float), centre, low, high, horizontal=True, colour=colour)


def _numbers(found: Predictions, outcome: Outcome) -> Floats:
    """The prediction, and the ends of its interval."""
    return outcome.restored(np.array([each[0, outcome.response] for each in (found.values, *found.interval(True))]))


def _target(fit: Fit, outcome: Outcome) -> float | None:
    goal = fit.model.goals.get(fit.responses[outcome.response])
    return float(outcome.restored(np.array(goal))) if isinstance(goal, float) else None


def _wanted(fit: Fit, outcome: Outcome) -> str:
    def text(number: float) -> str:
        return format_number(float(f"{number:.4g}") if outcome.undoing else number, Style.EXACT)

    (low, high), target = outcome.limits, _target(fit, outcome)
    aim = (
        _AIMS.get(str(fit.model.goals.get(fit.responses[outcome.response])))
        if target is None
        else f"target {text(target)}"
    )
    bounds = [f"{words} {text(each)}" for words, each in (("at least", low), ("at most", high)) if each is not None]
    if low is not None and high is not None:
        bounds = [f"{text(low)} to {text(high)}"]
    return "; ".join(filter(None, [aim, *bounds])).capitalize()
