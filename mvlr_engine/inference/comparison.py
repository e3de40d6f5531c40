"""Comparing fits: with other terms, on the rows that both can use, and between groups of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.dataset import Exclusion
from mvlr_engine.fitting.design import Design, build_design
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.recoding import recoded_columns
from mvlr_engine.fitting.refit import estimate, refit
from mvlr_engine.fitting.sample import choose_sample
from mvlr_engine.inference.coefficients import Estimates, combinations, effects
from mvlr_engine.inference.linear_test import LinearHypothesis, added_by
from mvlr_engine.model import NO_REFIT, columns_of
from mvlr_engine.support.caching import cached, cached_per
from mvlr_engine.support.notes import Refusal, listed


@cached_per("compare_with")
def _refits(fit: Fit) -> tuple[Fit, Fit | None]:
    terms = fit.model.compare_with or ()
    if clash := [name for name in columns_of(terms) if name in fit.responses]:
        raise Refusal(f"The pinned model has {listed(clash)} as a predictor, which is now a response.")
    sample = choose_sample(fit.data, fit.model, also_needing=columns_of(terms))
    pinned = estimate(sample, build_design(sample, terms))
    return pinned, None if sample.size == fit.n else refit(fit, also_needing=columns_of(terms))


def compared_fits(fit: Fit) -> tuple[Fit, Fit]:
    """The pinned model and the current one, with the same rows, responses, weights and intercept."""
    pinned, current = _refits(fit)
    return pinned.with_model(fit.model), (current or fit).with_model(fit.model)


@cached
def _with_every_row(fit: Fit) -> Fit:
    return refit(fit, replace(fit.data, exclusions=()))


def without_exclusions(fit: Fit) -> Fit:
    return _with_every_row(fit).with_model(fit.model)


def nested_hypothesis(fit: Fit) -> tuple[Fit, LinearHypothesis] | None:
    """That the larger model adds nothing to the smaller, and a fit to test it in; None if they are not nested."""
    nested = _nested(fit)
    return None if nested is None else (nested[0].with_model(fit.model), nested[1])


@cached_per("compare_with")
def _nested(fit: Fit) -> tuple[Fit, LinearHypothesis] | None:
    smaller, larger = sorted(compared_fits(fit), key=lambda each: each.rank)
    # Terms can be written differently and span the same space, so nesting is judged by rank.
    same_blocks = {_signature(smaller.design, i) for i in range(len(smaller.design.blocks))}
    extra = [i for i in range(len(larger.design.blocks)) if _signature(larger.design, i) not in same_blocks]
    both = estimate(larger.sample, _joined(smaller.design, larger.design, extra))
    return (both, added_by(both, slice(smaller.rank, both.rank))) if both.rank == larger.rank else None


def _signature(design: Design, index: int) -> tuple[object, ...]:
    block = design.blocks[index]
    return tuple(sorted(block.term)), frozenset((name, len(levels)) for name, levels in block.levels.items())


def _joined(first: Design, second: Design, extra: list[int]) -> Design:
    blocks, width = list(first.blocks), first.width
    for block in (second.blocks[i] for i in extra):
        start, width = width, width + block.columns.stop - block.columns.start
        blocks.append(replace(block, columns=slice(start, width)))
    predictors = columns_of(block.term for block in blocks)
    return Design(first.intercept, tuple(blocks), {**first.factors, **second.factors}, predictors, width)


def effects_at(fit: Fit, centres: Mapping[str, float]) -> Estimates:
    """The fit's effects at another's means, so that the two can be compared."""
    design = fit.design
    moved = {name: centres.get(name, centre) for name, centre in design.centres.items()}
    if moved == design.centres or fit.rank < design.width:
        return effects(fit)
    return combinations(fit, recoded_columns(design.centred_on(moved), design))


def have_same_options(first: Fit, second: Fit) -> bool:
    """Whether they have the same responses and cells, and treat them alike. Their terms and rows may differ."""
    free = {*NO_REFIT, "responses", "terms", "categorical", "reference_levels", "test_at"} - {"standard_errors"}
    ours, theirs = (
        repr([item for item in vars(each.model).items() if item[0] not in free]) for each in (first, second)
    )
    shared = set(first.model.used_columns) & set(second.model.used_columns)
    return (
        ours == theirs
        and set(first.responses) == set(second.responses)
        and all((name in first.design.factors) == (name in second.design.factors) for name in shared)
        and all(_are_equal(first.data[name].values, second.data[name].values) for name in shared)
    )


def differ_only_in_terms(first: Fit, second: Fit) -> bool:
    return (
        set(first.model.terms) != set(second.model.terms)
        and have_same_options(first, second)
        and _are_equal(first.data.excluded(), second.data.excluded())
    )


def _are_equal(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    return first is second or (first is not None and second is not None and np.array_equal(first, second, True))


def with_products(fits: Sequence[Fit], column: str) -> tuple[Fit, LinearHypothesis]:
    """One fit to the rows of all, in which each term is multiplied by the column; and that every product is 0.

    Separate fits give each level its own spread. Classical errors would pool it, and so find false differences.
    """
    first = fits[0]
    model = first.model
    if not all(set(each.model.terms) == set(model.terms) and have_same_options(first, each) for each in fits[1:]):
        raise Refusal(f"The analyses by {column} no longer have the same model and options, so they have no one test.")
    uses = np.bincount(np.concatenate([each.sample.positions() for each in fits]), minlength=len(first.data))
    groups = first.data[column].as_category().values
    levels = [np.unique(groups[each.sample.rows()]) for each in fits]
    if len(fits) != sum(map(len, levels)) or len(fits) != len(np.unique(np.concatenate(levels))):
        raise Refusal(f"These analyses do not each have their own level of {column}. Make them again.")
    pools_spread = model.standard_errors == "classical" and model.supports(standard_errors="HC3")
    plain = [term for term in model.terms if column not in term]
    both = refit(
        first,
        replace(first.data, exclusions=(Exclusion(np.flatnonzero(uses == 0), ""),) if uses.min() == 0 else ()),
        terms=[*plain, (column,), *((*term, column) for term in plain)],
        categorical=[*model.categorical, column],
        sum_of_squares="II",
        standard_errors="HC3" if pools_spread else model.standard_errors,
    )
    start = both.design.blocks[len(plain)].columns.stop
    return both, added_by(both, slice(int(both.unaliased[:start].sum()), both.rank))


@dataclass(frozen=True)
class Criteria:
    aic: float
    bic: float


def information_criteria(fit: Fit) -> Criteria:
    """−2 ln L + 2d and −2 ln L + d·ln n, for the normal likelihood of independent rows and d = km + m(m + 1)/2."""
    if fit.whitener() is None or not isinstance(fit, LeastSquares):
        return Criteria(np.nan, np.nan)
    sqrt_weights = fit.sample.sqrt_weights()
    log_weights = 0.0 if sqrt_weights is None else 2 * np.log(sqrt_weights).sum()
    log_determinant = 2 * np.log(np.abs(fit.sscp_factor.diagonal())).sum() - fit.m * np.log(fit.n)
    deviance = fit.n * (fit.m * np.log(2 * np.pi) + log_determinant + fit.m) - fit.m * log_weights
    parameters = fit.rank * fit.m + fit.m * (fit.m + 1) / 2
    return Criteria(deviance + 2 * parameters, deviance + np.log(fit.n) * parameters)
