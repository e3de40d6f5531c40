"""The data that the R script reads. Columns get plain ASCII names, and levels are numbered."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.estimators.multiple_imputation import Imputed
from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.results.common.fields import free_key
from mvlr_engine.results.table import Table, numbers
from mvlr_engine.support.notes import Refusal

OWN_COLUMNS = ROW, WEIGHT, GROUP, STEP, COPY, FOLD = (
    "sheet_row",
    "row_weight",
    "row_group",
    "time_step",
    "imputation",
    "row_fold",
)
MARK = "imputed_"
LONGEST_NAME = 60
MOST_COPIED_CELLS = 100_000_000
RESERVED = re.compile(rf"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?|{MARK}.*")

Columns = dict[str, NDArray[Any]]


def prepared_data(fit: Fit) -> Table:
    """The rows in use, in time order."""
    columns = _completed_copies(fit) if isinstance(fit, Imputed) else _columns(fit)
    return Table(tuple(numbers(name, name, values) for name, values in columns.items()), title="the data for R")


def plain_names(fit: Fit) -> dict[str, str]:
    names: dict[str, str] = {}
    for place, name in enumerate((*fit.responses, *fit.design.predictors), 1):
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        plain = re.sub(r"[^A-Za-z0-9_.]+", "_", letters).strip("_.")[:LONGEST_NAME] or f"column{place}"
        plain = plain if plain[0].isalpha() and not RESERVED.fullmatch(plain) else f"v_{plain}"
        names[name] = free_key(plain, [*OWN_COLUMNS, *names.values()])
    return names


def _columns(fit: Fit) -> Columns:
    rows, factors = fit.sample.positions()[fit.sample.in_time()], fit.design.factors
    columns: Columns = {ROW: fit.data.row_numbers[rows]}
    for name, plain in plain_names(fit).items():
        columns[plain] = factors[name].codes(rows) + 1 if name in factors else fit.data[name].values[rows]
    if fit.model.weights is not None:
        columns[WEIGHT] = fit.data[fit.model.weights].values[rows]
    if (groups := fit.sample.groups()) is not None:
        columns[GROUP] = groups[fit.sample.in_time()] + 1
    if isinstance(fit, Autoregressive):
        columns[STEP] = fit.timeline.steps[rows] + 1
    if isinstance(fit, PartialLeastSquares):
        columns[FOLD] = fit.validation.folds.of_rows[fit.sample.in_time()] + 1
    return columns


def _completed_copies(fit: Imputed) -> Columns:
    """One after another, with a mark on each value that was imputed, so that none passes for observed."""
    rows, names = fit.sample.positions()[fit.sample.in_time()], plain_names(fit)
    if len(fit.completed) * fit.n * len(names) > MOST_COPIED_CELLS:
        raise Refusal(f"The imputed copies of the data would fill over {MOST_COPIED_CELLS:,} cells of R's data file.")
    masks = {MARK + names[name]: fit.data[name].missing() for name in fit.blanks}
    marks = {name: mask[rows] for name, mask in masks.items() if mask is not None}
    copies = [{COPY: np.full(fit.n, i)} | _columns(each) | marks for i, each in enumerate(fit.imputations(), 1)]
    return {name: np.concatenate([copy[name] for copy in copies]) for name in copies[0]}
