"""A prediction interval as plain arithmetic, or the reason why a spreadsheet cannot have it."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.estimators.multiple_imputation import Imputed
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.spread_trend import WIDEST
from mvlr_engine.formatting import level_text
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.inference.errors.closed_form import ClosedForm
from mvlr_engine.inference.predicting.point_variances import FEW_ROWS, has_exact_variances
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import DF_STEPS, t_multiplier
from mvlr_engine.support.notes import Refusal

MOST_COEFFICIENTS = 300
MOST_ROBUST_COEFFICIENTS = 21  # their degrees of freedom take k⁴/4 cells


@dataclass(frozen=True, eq=False)
class Margins:
    form: ClosedForm
    df: float
    multipliers: Floats
    """t on `df`. Where each point has a df of its own, t for each step of `coarse_df`, from the largest df down."""
    widest: float = WIDEST


def has_directions(fit: Fit) -> bool:
    """Whether there is room for R⁻¹."""
    return fit.r_inverse.size <= MOST_COEFFICIENTS**2


def margins_of(fit: Fit) -> tuple[Margins | None, str]:
    """With a sentence on what the interval means, or on why there is none."""
    try:
        form = _closed_form(fit)
    except Refusal as refusal:
        return None, f"This sheet gives no intervals, because {refusal}"
    df = (DF_STEPS / np.arange(1.0, DF_STEPS + 1)) ** 2 if form.df else np.array([float(fit.df)])
    errors, level = errors_of(fit), level_text(fit.model.confidence)
    meaning = f"Low and high are the prediction interval: {level} of new results should fall between them."
    method = "" if errors.is_classical else f" {errors.describe(fit)}"
    return Margins(form, fit.df, t_multiplier(fit.model.confidence, df)), meaning + method


def _closed_form(fit: Fit) -> ClosedForm:
    """Raises a Refusal that completes “because …”."""
    errors, elsewhere = errors_of(fit), "MvLR's Predict page has them."
    is_plain = errors.is_classical or not fit.is_tested
    most = MOST_COEFFICIENTS if is_plain else MOST_ROBUST_COEFFICIENTS
    if not fit.df or not fit.rank:
        raise Refusal("the model leaves no rows from which to judge its error.")
    if fit.model.weights in fit.design.factors:
        raise Refusal(f"the weights are also a category. {elsewhere}")
    if isinstance(fit, Autoregressive | Imputed):
        raise Refusal(f"with {errors.name} errors they need the data themselves. {elsewhere}")
    if not has_directions(fit) or (not is_plain and fit.rank > most):
        raise Refusal(f"it has room for those of up to {most} coefficients with {errors.name} errors. {elsewhere}")
    if not is_plain and fit.m * fit.rank**2 > MOST_COEFFICIENTS**2:
        raise Refusal(f"it has no room for those of so many responses with {errors.name} errors. {elsewhere}")
    if not has_exact_variances(fit, 1):
        raise Refusal(f"with {errors.name} errors it has them for up to {FEW_ROWS:,} rows. {elsewhere}")
    if (form := errors.closed_form(fit)) is None:
        raise Refusal(f"part of the model rests on one row or group, whose spread {errors.name} errors cannot judge.")
    return form
