"""Each coefficient's error, test and interval, and each response's overall fit."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.fit import Fit, cross_products, ratio, sum_of_squares, without_rounding
from mvlr_engine.inference.robust import robust_variances
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail, t_multiplier, t_two_sided


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Each array is design columns × responses, NaN for an aliased column."""

    estimate: Floats
    std_error: Floats
    t: Floats
    p: Floats
    margin: Floats
    """The half-width of the interval."""
    to_standard: Floats
    """Multiplies an estimate into standard deviations of the response per standard deviation of the column."""


def classical_errors(fit: Fit, rows: Floats) -> Floats:
    """The standard error of each entry of rows·B."""
    return np.outer(np.sqrt(sum_of_squares((rows @ fit.root).T)), fit.sigma())


@cached
def coefficients(fit: Fit) -> Coefficients:
    reach, spread = np.sqrt(sum_of_squares(fit.root.T)), np.sqrt(total_sum_of_squares(fit))
    if fit.model.standard_errors == "classical" or not fit.df:
        errors = np.outer(reach, fit.sigma())
    else:
        errors = np.sqrt(robust_variances(fit, fit.root))
    estimate = np.where(fit.kept_columns[:, None], without_rounding(fit.coefficients, np.outer(reach, spread)), np.nan)
    errors[~fit.kept_columns] = np.nan
    t = ratio(estimate, errors)

    to_standard = ratio(np.sqrt(sum_of_squares(fit.coordinates[1:]))[:, None], spread)
    to_standard[: 1 if fit.design.intercept else None] = np.nan
    margin = errors * t_multiplier(fit.model.confidence, fit.df)
    return Coefficients(estimate, errors, t, t_two_sided(t, fit.df), margin, to_standard)


def total_sum_of_squares(fit: Fit) -> Floats:
    """About the mean, or about 0 in a model with no intercept."""
    return sum_of_squares(fit.model_effects) + fit.sscp().diagonal()


@dataclass(frozen=True, eq=False)
class Goodness:
    """One value for each response."""

    r2: Floats
    adjusted_r2: Floats
    f: Floats
    p: Floats


@cached
def goodness(fit: Fit) -> Goodness:
    explained, total = sum_of_squares(fit.model_effects), total_sum_of_squares(fit)
    variance, df_model = fit.covariance().diagonal(), len(fit.model_effects)
    adjusted = 1 - ratio(variance * (fit.df + df_model), total)
    f = ratio(explained, df_model * variance)
    return Goodness(ratio(explained, total), adjusted, f, f_tail(f, df_model, fit.df))


def coefficient_covariance(fit: Fit, first: int, second: int) -> Floats:
    """cov(Bₚ, B_q) = σ̂ₚ_q·V, over the kept columns."""
    covariance: Floats = fit.covariance()[first, second] * unscaled_covariance(fit)
    return covariance


def unscaled_covariance(fit: Fit) -> Floats:
    """V = (XᵀWX)⁻¹, over the kept columns."""
    root = fit.root[fit.kept_columns].T
    return cross_products(root, root)
