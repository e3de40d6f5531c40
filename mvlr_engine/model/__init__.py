"""What to fit."""

from mvlr_engine.model.goals import MAXIMISE, MINIMISE, USUAL_CHANCE, USUAL_CHANCES, WITHIN, Goal
from mvlr_engine.model.naming import ROW_KEYS
from mvlr_engine.model.questions import Contrast, Hypothesis
from mvlr_engine.model.specification import MISSING, MOST_COLUMNS, NO_REFIT, STANDARD_ERRORS, Model
from mvlr_engine.model.terms import Term, columns_of, parts_of, power_label, term_label
from mvlr_engine.model.values import Frozen, Limits, Point, level_label

__all__ = [
    "MAXIMISE",
    "MINIMISE",
    "MISSING",
    "MOST_COLUMNS",
    "NO_REFIT",
    "ROW_KEYS",
    "STANDARD_ERRORS",
    "USUAL_CHANCE",
    "USUAL_CHANCES",
    "WITHIN",
    "Contrast",
    "Frozen",
    "Goal",
    "Hypothesis",
    "Limits",
    "Model",
    "Point",
    "Term",
    "columns_of",
    "level_label",
    "parts_of",
    "power_label",
    "term_label",
]
