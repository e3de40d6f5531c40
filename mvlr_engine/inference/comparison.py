"""Comparing the model with a pinned one, on the rows that both can use."""

from dataclasses import dataclass, replace

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.fitting.design import Design, build_design
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.fitting.refit import estimate, refit
from mvlr_engine.fitting.sample import choose_sample
from mvlr_engine.inference.linear_test import LinearHypothesis, added_by
from mvlr_engine.model import columns_of
from mvlr_engine.support.caching import cached, cached_per
from mvlr_engine.support.notes import Refusal, listed


@cached_per("compare_with")
def _refits(fit: Fit) -> tuple[Fit, Fit | None]:
    terms = fit.model.compare_with or ()
    if clash := [name for name in columns_of(terms) if name in fit.responses]:
        raise Refusal(f"The pinned model has {listed(clash)} as a predictor, which is now a response.")
    if (earlier := data_when_pinned(fit)) is not None:
        return refit(fit, earlier, terms=terms), None
    sample = choose_sample(fit.data, fit.model, also_needing=columns_of(terms))
    pinned = estimate(sample, build_design(sample, terms))
    return pinned, None if sample.size == fit.n else refit(fit, also_needing=columns_of(terms))


@cached_per("compare_with")
def data_when_pinned(fit: Fit) -> Dataset | None:
    """None unless rows have been excluded or included since, or a cell that either model uses has been corrected."""
    now, then = fit.data, fit.data.pinned
    if then is None:
        return None
    names = [name for name in (*fit.model.used_columns, *columns_of(fit.model.compare_with or ())) if name in then]
    ours, theirs = (np.zeros(len(now), bool) if (mask := each.excluded()) is None else mask for each in (now, then))
    same = np.array_equal(ours, theirs) and all(
        now[name].levels == then[name].levels and np.array_equal(now[name].values, then[name].values, equal_nan=True)
        for name in names
    )
    return None if same else then


def compared_fits(fit: Fit) -> tuple[Fit, Fit]:
    """The pinned model and the current one, with the same options and, unless the user has changed those, rows."""
    pinned, current = _refits(fit)
    return pinned.with_model(fit.model), (current or fit).with_model(fit.model)


@cached
def _with_every_row(fit: Fit) -> Fit:
    return refit(fit, replace(fit.data, exclusions=()))


def without_exclusions(fit: Fit) -> Fit:
    return _with_every_row(fit).with_model(fit.model)


def nested_hypothesis(fit: Fit) -> tuple[Fit, LinearHypothesis] | None:
    """That the larger model adds nothing to the smaller, and a fit to test it in; None if they are not nested."""
    nested = _nested(fit) if data_when_pinned(fit) is None else None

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
