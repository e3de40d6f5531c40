"""A planned contrast or a trend, as combinations of a factor's marginal means."""

from collections.abc import Sequence

import numpy as np

from mvlr_engine.fitting.aliasing import is_estimable
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.follow_ups.means import level_rows
from mvlr_engine.model import Contrast
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.notes import Refusal, listed

TRENDS = ("linear", "quadratic", "cubic")


def contrast_rows(fit: Fit, contrast: Contrast) -> dict[str, Floats]:
    """Each row of L, by name. Raises a Refusal that says why there is none."""
    if (factor := fit.design.factors.get(contrast.factor)) is None:
        raise Refusal(f"{contrast.factor} is not a category in the model.")
    first, second, levels = contrast.first, contrast.second, factor.levels
    if absent := [f"“{level}”" for level in (*first, *second) if level not in levels]:
        raise Refusal(f"The rows used have no {contrast.factor} of {listed(absent)}.")
    if bool(first) != bool(second) or set(first) & set(second):
        raise Refusal("Choose at least one level for each side, and none for both.")
    if first:
        weights = {contrast.name: np.isin(levels, first) / len(first) - np.isin(levels, second) / len(second)}
    else:
        weights = {
            f"{contrast.factor}: {name} trend": row
            for name, row in zip(TRENDS, _polynomials(scores(levels)), strict=False)
        }
    rows = np.reshape(list(weights.values()), (-1, len(levels))) @ level_rows(fit, contrast.factor, None)
    if not len(rows) or not is_estimable(fit, rows).all():
        raise Refusal(
            "The data cannot estimate it: there is one level, an empty cell, or columns that repeat each other."
        )
    return dict(zip(weights, rows, strict=True))


def scores(levels: Sequence[str]) -> Floats:
    """Levels that are all numbers, such as doses, are spaced by those. Others are a step apart."""
    try:
        numbers = np.array(levels, float)
    except ValueError:
        return np.arange(float(len(levels)))
    return numbers if np.isfinite(numbers).all() and len(set(numbers)) == len(levels) else np.arange(float(len(levels)))


def _polynomials(at: Floats) -> Floats:
    """Weights that give the highest coefficient of a line, a parabola and a cubic through the means."""
    orthonormal, upper = np.linalg.qr(np.vander(at - at.mean(), min(len(at), len(TRENDS) + 1), increasing=True))
    return np.asarray((orthonormal / upper.diagonal()).T[1:])
