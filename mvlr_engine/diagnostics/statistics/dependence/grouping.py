"""Whether the residuals agree within the groups of some column that the model does not use."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from mvlr_engine.dataset import NO_LEVEL, Column, Kind
from mvlr_engine.diagnostics.statistics.outcome import Outcome
from mvlr_engine.diagnostics.statistics.residuals import orthonormal, scaled, times_sqrt_weights
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.rows import row_values
from mvlr_engine.support.algebra import group_sums, ratio
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.blocks import in_parallel
from mvlr_engine.support.caching import cached
from mvlr_engine.support.distributions import f_tail
from mvlr_engine.support.sampling import GOLDEN_RATIO, spread_out

SAMPLED = 100_000
MOST_COLUMNS = 200
SPARE_DF = 5
DEGREE = 3
MEASURED = 0.5  # a number that foretells this share of a residual is another measurement, not a label
FEWEST_ITEMS, MOST_ANSWERS = 4, 7
DECISIVE = 4.0  # a log likelihood ratio


@dataclass(frozen=True, eq=False)
class Grouping:
    """An analysis of variance of each response's residuals by one column, after the model's own terms."""

    column: str
    groups: int
    test: Outcome
    correlation: Floats
    """Between two rows of a group: (F − 1)/(F − 1 + n₀), for groups of about n₀ rows."""
    design_effect: Floats
    """Moulton's 1 + (n₀ − 1)·ρₓ·ρₑ, by which the variance of the worst-hit estimate is too small."""
    holds_a_predictor: bool
    """Some predictor is the same throughout each group, which happens by design and never by chance."""


@cached
def groupings(fit: LeastSquares) -> list[Grouping]:
    used = {*fit.responses, *fit.design.predictors, fit.model.weights, fit.model.cluster_by}
    used |= set(fit.data.behind(filter(None, used)))
    labels = [(each, _answers(each)) for each in fit.data if _may_label(each)]
    alike = Counter(answers for _, answers in labels if answers)
    columns = [each for each, answers in labels if each.name not in used and alike[answers] < FEWEST_ITEMS]
    columns.sort(key=lambda each: not each.levels)
    row_values(fit)
    found = in_parallel(partial(_grouping, fit), columns[:MOST_COLUMNS], "Looking for groups")
    return [each for each in found if each]


def _may_label(column: Column) -> bool:
    """Text, dates or whole numbers."""
    some = column.values[spread_out(len(column.values), 200)]
    return column.derivation is None and (column.kind is not Kind.NUMBER or not (some % 1 > 0).any())


def _answers(column: Column) -> tuple[object, ...]:
    """Its few values. Many columns with the same ones are a questionnaire's items, which measure and do not label."""
    some = column.values[spread_out(len(column.values), 1000)]
    values = column.levels or np.unique(some[~np.isnan(some)]).tolist()
    return tuple(values) if len(values) <= MOST_ANSWERS else ()


def codes_of(fit: Fit, column: Column) -> Indices:
    """Each of the sample's rows' group, or −1 if it has none or is alone in it."""
    values = column.values[fit.sample.rows()]
    if column.kind is Kind.CATEGORY:
        codes, known = values.astype(np.intp) + 1, values != NO_LEVEL
    else:
        codes, known = np.unique(values, return_inverse=True)[1], ~np.isnan(values)
    return np.where(known & (np.bincount(codes)[codes] > 1), codes, -1)


def _grouping(fit: LeastSquares, column: Column) -> Grouping | None:
    codes = codes_of(fit, column)
    rows = np.flatnonzero(codes >= 0)
    if len(rows) < max(SPARE_DF, fit.n / 10):
        return None
    if len(rows) > SAMPLED:  # small groups are sampled whole
        whole = codes.max() > SAMPLED / 50
        rows = rows[codes[rows] * GOLDEN_RATIO % 1 < SAMPLED / len(rows) if whole else spread_out(len(rows), SAMPLED)]
    roots = times_sqrt_weights(fit, np.ones(len(rows)), rows)
    values, weights = np.vstack([orthonormal(fit, rows), scaled(fit, rows)]) / roots, roots**2
    labels, absorbed = np.empty(0) if column.levels else column.values[fit.sample.positions()[rows]], 0
    codes = codes[rows]
    if (clusters := fit.sample.groups()) is not None:
        _, firsts, clusters = np.unique(clusters[rows], return_index=True, return_inverse=True)
        if _is_constant(clusters, codes):
            return None  # the groups in use hold these, and so allow for them
        means = group_sums(values * weights, clusters) / np.bincount(clusters, weights)
        if _is_constant(codes, clusters):
            values, codes, labels = means, codes[firsts], labels[firsts] if len(labels) else labels
            weights = np.ones(len(firsts))

        else:
            values, absorbed = values - means[:, clusters], len(firsts) - 1
    return _anova(column.name, values, weights, fit.m, np.unique(codes, return_inverse=True)[1], labels, absorbed)


def _is_constant(values: Indices, groups: Indices) -> bool:
    typical = np.zeros(groups.max() + 1, np.intp)
    typical[groups] = values
    return bool((typical[groups] == values).all())


def _anova(
    name: str, values: Floats, weights: Floats, m: int, codes: Indices, labels: Floats, absorbed: int
) -> Grouping | None:
    """`values` holds Qᵀ and the residuals, unweighted. A smooth trend in a numeric label is no sign of groups."""
    rows, sizes, k = len(codes), np.bincount(codes), len(values) - m
    if len(sizes) < 2:
        return None
    trend = np.empty((0, rows))
    if len(labels):
        ranks = (sizes.cumsum() - sizes / 2)[codes] / rows * 2 - 1
        trend = np.vstack(
            [np.polynomial.legendre.legvander(ranks, DEGREE).T[1:], (labels - labels.mean()) / labels.std()]
        )
    values = np.vstack([values[:k], trend, values[k:]])
    values = values - (values @ weights / weights.sum())[:, None]
    weighted = values * weights
    total, sums = weighted @ values.T, group_sums(weighted, codes)
    within = total - (sums / np.bincount(codes, weights)) @ sums.T
    scale = np.append(np.full(k, total.diagonal()[:k].max(initial=0)), total.diagonal()[k:])
    (plain, rank), (inside, inside_rank) = _left(total, scale, k, m), _left(within, scale, k, m)
    holds_a_predictor = inside_rank < rank
    pooled = plain
    if len(labels) and (len(sizes) > 2 * DEGREE + 2 or not holds_a_predictor):
        pooled, rank = _left(total, scale, k + len(trend), m)
    df1, df2 = len(sizes) - 1 + inside_rank - rank, rows - absorbed - len(sizes) - inside_rank
    if df1 < 1 or df2 < SPARE_DF or (not holds_a_predictor and (pooled < (1 - MEASURED) * plain).any()):
        return None
    f = ratio((pooled - inside) * df2, df1 * np.maximum(inside, 1e-12 * plain))
    typical = (rows - sizes @ sizes / rows) / (len(sizes) - 1)
    correlation = np.maximum(f - 1, 0) / (np.maximum(f - 1, 0) + typical)
    chance, varies = (len(sizes) - 1) / rows, total.diagonal()[:k] > 1e-9 * scale[:k]
    between = 1 - (within.diagonal()[:k][varies] / total.diagonal()[:k][varies]).min(initial=1)
    alike = 1.0 if holds_a_predictor else max((between - chance) / (1 - chance), 0)
    effect = 1 + (sizes @ sizes / rows - 1) * alike * correlation
    return Grouping(
        name,
        len(sizes),
        Outcome(f, f_tail(f, df1, df2), df1, df2, raw=correlation),
        correlation,
        effect,
        holds_a_predictor,
    )


def _left(products: Floats, scale: Floats, k: int, m: int) -> tuple[Floats, int]:
    """The last m columns' sums of squares after regression on the first k, and the rank of those."""
    unit = 1 / np.sqrt(np.where(scale[:k] > 0, scale[:k], np.inf))
    variances, axes = np.linalg.eigh(products[:k, :k] * unit * unit[:, None])
    usable = variances > 1e-9
    along = (axes[:, usable].T * unit) @ products[:k, -m:]
    return products.diagonal()[-m:] - (1 / variances[usable]) @ along**2, int(usable.sum())


def is_in_runs(fit: Fit, codes: Indices) -> bool:
    """Whether neighbouring rows mostly share a group."""
    codes = codes[fit.sample.in_time()]
    return bool(np.mean((codes[1:] == codes[:-1]) & (codes[1:] >= 0)) >= 0.4)


def carries_across(fit: LeastSquares, codes: Indices, grouping: Grouping) -> bool:
    """Whether runs of rows agree as in a series: neighbours more than the rest of their group, and across its edges.

    The second is by the likelihood ratio of the pairs at the edges, with the correlation of those within and with none.
    """
    later = spread_out(fit.n - 1, SAMPLED) + 1
    order = np.arange(fit.n)[fit.sample.in_time()]
    now, before = scaled(fit, order[later]), scaled(fit, order[later - 1])
    edge = codes[order[later]] != codes[order[later - 1]]
    r = (1 - np.square(now - before)[:, ~edge].mean(axis=1, keepdims=True) / 2).clip(0, 0.9999)
    now, before = now[:, edge], before[:, edge]
    log_ratio = np.sum(now**2 - (now - r * before) ** 2 / (1 - r * r) - np.log1p(-r * r)) / 2
    closer = np.nan_to_num(1 - ratio(1 - r[:, 0], 1 - grouping.correlation)) * np.sqrt(len(later)) > 2.5
    return bool(log_ratio > (0 if closer.any() else DECISIVE))
