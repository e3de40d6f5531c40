"""Canonical correlations between the responses and the design's columns."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.fit import LeastSquares
from mvlr_engine.inference.linear_test import Manova, four_statistics
from mvlr_engine.support.algebra import ratio
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached


@dataclass(frozen=True, eq=False)
class Canonical:
    eigenvalues: Floats
    tests: Manova
    """Row i tests that correlation i and all after it are 0."""
    response_loadings: Floats
    """Responses × dimensions: each one's correlation with its own side's variate."""
    predictor_loadings: Floats
    """Design columns × dimensions."""


@cached
def canonical(fit: LeastSquares) -> Canonical:
    """With a singular E there are no eigenvalues, and every value is NaN."""
    effects, whitener = fit.model_effects, fit.whitener()
    q, count = len(effects), min(fit.m, len(effects))
    sizes = [fit.m - i for i in range(count)], [q - i for i in range(count)]
    if whitener is None:
        tests = four_statistics([np.empty(0)] * count, *sizes, fit.df)
        return Canonical(
            np.full(count, np.nan), tests, *(np.full((k, count), np.nan) for k in (fit.m, fit.design.width))
        )

    left, singular, right = np.linalg.svd(effects @ whitener, full_matrices=False)
    eigenvalues = np.asarray(singular, float) ** 2
    centred_y = np.vstack([effects, fit.sscp_factor])
    centred_x = fit.r_factor[int(fit.design.intercept) :]
    responses = _correlations(centred_y, centred_y @ whitener @ right.T)
    # A variate's sign is arbitrary; make its largest loading positive so that it does not flip between runs.
    signs = np.sign(responses[np.abs(responses).argmax(axis=0), np.arange(count)])
    tests = four_statistics([eigenvalues[i:] for i in range(count)], *sizes, fit.df)
    return Canonical(eigenvalues, tests, responses * signs, _correlations(centred_x, left) * signs)


def _correlations(columns: Floats, variates: Floats) -> Floats:
    return ratio(columns.T @ variates, np.outer(np.linalg.norm(columns, axis=0), np.linalg.norm(variates, axis=0)))
