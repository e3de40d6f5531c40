"""The tables that ask whether the model has the right shape."""

import numpy as np

from mvlr_engine.diagnostics.statistics.form.equal_slopes import missing_products, slope_tests
from mvlr_engine.diagnostics.statistics.form.pure_error import lack_of_fit
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.fields import cycled, f_fields, p_field, repeated, unless_blank
from mvlr_engine.results.common.new_rows import r2_field
from mvlr_engine.results.table import Table, texts


def lack_of_fit_table(fit: LeastSquares) -> Table:
    found = lack_of_fit(fit)
    fields = (
        texts("response", "Response", fit.responses),
        *f_fields(found.statistic, np.full(fit.m, found.df1), np.full(fit.m, found.df2)),
        p_field(fit, found.p),
        *unless_blank(r2_field(fit)),
    )
    reading = (
        "A small p means that the model misses by more than rows with the same predictors differ among themselves."
    )
    return Table(fields, (reading, "Those rows must be separate runs, and not repeated readings of one."))


def equal_slopes_table(fit: Fit) -> Table:
    products = missing_products(fit)
    found = slope_tests(fit, products)
    f, df1, df2, p = errors_of(found.enlarged).tests_by_response(found.enlarged, found.hypotheses)
    fields = (
        texts("predictor", "Slope of", repeated([number for number, _ in products], fit.m)),
        texts("factor", "Between levels of", repeated([factor for _, factor in products], fit.m)),
        texts("response", "Response", cycled(fit.responses, len(products))),
        *f_fields(f, df1, df2),
        p_field(fit, p),
    )
    reading = "A small p means that the slopes differ, and that the model needs the product of the two."
    method = "Each product is added alone, and judged against the error of the model with all that are listed."
    return Table(fields, (reading, method, *remarks.test_method(fit)))
