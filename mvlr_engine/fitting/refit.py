"""Fitting a model by the estimator that it calls for, and fitting it again to other rows, responses or terms."""

from collections.abc import Iterable

from mvlr_engine.dataset import Dataset, Kind
from mvlr_engine.fitting.design import Design, build_design
from mvlr_engine.fitting.estimators.autoregressive import autoregressive
from mvlr_engine.fitting.estimators.least_squares import least_squares
from mvlr_engine.fitting.estimators.multiple_imputation import blank_cells, multiple_imputation
from mvlr_engine.fitting.estimators.pls import partial_least_squares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.sample import Sample, choose_sample
from mvlr_engine.model import Model
from mvlr_engine.support.notes import Refusal

MOST_RESPONSES = 500


def fit_model(data: Dataset, model: Model, also_needing: Iterable[str] = ()) -> Fit:
    """On the rows that the model can use, and that have values in any further columns."""
    data = data.with_numbers({*model.responses, model.weights})
    _check_roles(data, model)
    sample = choose_sample(data, model, also_needing)
    return estimate(sample, build_design(sample, model.terms))


def refit(fit: Fit, data: Dataset | None = None, also_needing: Iterable[str] = (), **changes: object) -> Fit:
    """The same model with some keys changed, or on other data, such as the same with other rows excluded."""
    return fit_model(fit.data if data is None else data, fit.model.changed(**changes), also_needing)


def estimate(sample: Sample, design: Design) -> Fit:
    """The one place where an estimator is chosen."""
    if sample.model.method == "pls":
        return partial_least_squares(sample, design)
    if sample.model.autoregressive:
        return autoregressive(sample, design)
    if sample.model.missing == "impute" and blank_cells(sample, design):
        return multiple_imputation(sample, design)
    return least_squares(sample, design)


def _check_roles(data: Dataset, model: Model) -> None:
    if not model.responses:
        raise Refusal("Mark at least one dependent column (Y).")
    if len(model.responses) > MOST_RESPONSES:
        raise Refusal(f"This model has {len(model.responses):,} responses, and the limit is {MOST_RESPONSES}.")
    if not model.terms and not model.intercept:
        raise Refusal("A model with no intercept needs at least one independent column (X).")
    predictors = set(model.predictors)
    for name in model.responses:
        if data[name].kind is not Kind.NUMBER or name in model.categorical:
            kind = Kind.DATE if data[name].kind is Kind.DATE else Kind.CATEGORY
            raise Refusal(f"{name} is a {kind}, and a dependent column must hold numbers.")
        if name in predictors:
            raise Refusal(f"{name} cannot be both dependent and independent.")
    if model.cluster_by in model.responses:
        raise Refusal(f"{model.cluster_by} cannot both be dependent and name the groups.")
    for name in [*model.categorical, *model.reference_levels]:
        data[name]  # refuses a misspelt name, which would otherwise change the model silently
