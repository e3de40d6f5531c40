"""A product that the model lacks, which moves the best settings and which the residual checks seldom see."""

from itertools import combinations

import numpy as np

from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.refit import refit
from mvlr_engine.inference.selection.candidates import terms_of
from mvlr_engine.inference.terms import term_tests
from mvlr_engine.model import Term
from mvlr_engine.model.terms import lacking
from mvlr_engine.support.notes import Refusal

MOST_NUMBERS, SPARE_DF = 8, 4
LEVEL = 0.01  # shared among the products
NOTICEABLE = 0.9  # the spread with the products, over that without


def missing_product(fit: Fit, responses: list[int]) -> Term | None:
    """The clearest of two numbers, by the model's own errors."""
    numbers = [name for name in fit.design.predictors if name not in fit.design.factors]
    if not isinstance(fit, LeastSquares) or len(numbers) > MOST_NUMBERS:
        return None
    products = lacking(combinations(numbers, 2), terms_of(fit))
    if not products or fit.df < len(products) + SPARE_DF:
        return None
    try:
        fuller = refit(fit, terms=[*fit.model.terms, *products])
        tests = dict(zip(terms_of(fuller), term_tests(fuller)[1:], strict=True))
    except Refusal:
        return None
    p = np.nan_to_num([tests[each].p for each in products], nan=1)
    matters = (fuller.sigma() < NOTICEABLE * fit.sigma())[responses].any()
    return products[p.argmin()] if matters and p.min() * len(products) < LEVEL else None
