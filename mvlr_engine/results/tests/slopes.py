"""Following up a product with a number in it: that number's slope, at several values of the other column."""

import itertools

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.means import low_mean_high, simple_slopes
from mvlr_engine.results.common import remarks
from mvlr_engine.results.common.fields import cycled, interval_fields, p_field, repeated, unless_blank
from mvlr_engine.results.entry import AnyEntry, Entry
from mvlr_engine.results.section import Section
from mvlr_engine.results.table import Table, numbers, texts
from mvlr_engine.support.caching import cached

NUMBER_AT = ("low", "mean", "high")


@cached
def _moderated(fit: Fit) -> list[tuple[str, str]]:
    """Each number in a product of two columns, and the other column."""
    products = (dict.fromkeys(block.term) for block in fit.design.blocks if len(set(block.term)) == 2)
    pairs = (pair for names in products for pair in itertools.permutations(names, 2))
    return [pair for pair in dict.fromkeys(pairs) if pair[0] not in fit.design.factors]


def slope_table(fit: Fit) -> Table:
    places, values = list[tuple[str, str, str]](), list[float]()
    for predictor, moderator in _moderated(fit):
        factor = fit.design.factors.get(moderator)
        places += [(predictor, moderator, at) for at in (factor.levels if factor else NUMBER_AT)]
        values += [np.nan] * len(factor.levels) if factor else low_mean_high(fit, moderator).tolist()
    found = [simple_slopes(fit, *pair) for pair in _moderated(fit)]
    estimate, error, p, margin = np.hstack([[each.estimate, each.std_error, each.p, each.margin] for each in found])
    predictors, moderators, at = zip(*places, strict=True)
    fields = (
        texts("response", "Response", repeated(fit.responses, len(places))),
        texts("predictor", "Slope of", cycled(predictors, fit.m)),
        texts("moderator", "Where", cycled(moderators, fit.m)),
        texts("at", "Is", cycled(at, fit.m)),
        *unless_blank(numbers("value", "Value", np.tile(values, fit.m))),
        numbers("estimate", "Slope", estimate.T, help="The change in the response for one unit of the predictor."),
        numbers("std_error", "Std. error", error.T),
        *interval_fields(fit, (estimate - margin).T, (estimate + margin).T),
        p_field(fit, p.T),
    )
    held = "Each slope is at its own predictor's mean. Other numbers are at their means, and categories are averaged."
    spread = ["Low and high are one standard deviation from the mean."] if np.isfinite(values).any() else []
    differ = "Whether slopes differ is told by the product's own test, not by one being bold and another not."
    return Table(fields, (held, *spread, differ, remarks.error_method(fit)))


ENTRIES: tuple[AnyEntry, ...] = (
    Entry("simple_slopes", "Simple slopes", Section.TESTS, "Interactions", Table, slope_table, applies=_moderated),
)
