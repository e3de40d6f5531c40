"""From the centred design that is fitted, back to the user's own units."""

import numpy as np

from mvlr_engine.fitting.aliasing import null_space
from mvlr_engine.fitting.estimators.least_squares import refinement
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.precise import precise_product
from mvlr_engine.fitting.recoding import recoded_columns
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached


@cached
def _to_natural(fit: Fit) -> Floats:
    """T, such that T·B is in natural units and still has zeros for the aliased columns."""
    change = recoded_columns(fit.design.centred_on({}), fit.design)
    if not fit.unaliased.all():
        vanishing, dropped = change @ null_space(fit), ~fit.unaliased
        change = change - vanishing @ np.linalg.pinv(vanishing[dropped]) @ change[dropped]
    return change


@cached
def natural_coefficients(fit: Fit) -> Floats:
    """T·B. Its terms cancel, so a small fit's B is first taken beyond a double's digits."""
    if not fit.design.centres:
        return fit.coefficients
    values, rest = precise_product(_to_natural(fit), fit.coefficients, splits=2)
    if isinstance(fit, LeastSquares) and fit.xy.is_small:
        rest += _to_natural(fit) @ refinement(fit.xy, fit.r_inverse, fit.coefficients)
    return values + rest


def natural_r_inverse(fit: Fit) -> Floats:
    """T·R⁻¹."""
    return _to_natural(fit) @ fit.r_inverse if fit.design.centres else fit.r_inverse


def natural_r_factor(fit: Fit) -> Floats:
    """R·T⁻¹."""
    design = fit.design
    return fit.r_factor @ recoded_columns(design, design.centred_on({})) if design.centres else fit.r_factor
