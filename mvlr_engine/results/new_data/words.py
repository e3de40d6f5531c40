"""The check on new data, as the draft of a paper tells it."""

from mvlr_engine.diagnostics.new_data.scoring import scores_of
from mvlr_engine.diagnostics.new_data.verdict import judgement_of
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.results.new_data.plots import measured_names
from mvlr_engine.support.notes import Refusal, counted


def check_in_words(fit: Fit) -> list[str]:
    if not measured_names(fit):
        return []
    try:
        judgement, rows = judgement_of(fit), counted(len(scores_of(fit).rows), "new row")
    except Refusal as refusal:
        return ["The model could not be checked on the new data.", str(refusal)]
    return [f"The model was checked, without refitting, on {rows}.", judgement.headline, judgement.reason]
