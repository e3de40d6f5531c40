"""The terms that a model was chosen from, and the smaller model that a search proposes."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.refit import refit
from mvlr_engine.inference.selection.search import search_of
from mvlr_engine.model import Term, columns_of
from mvlr_engine.model.terms import distinct_terms, lacking
from mvlr_engine.support.arrays import Mask
from mvlr_engine.support.caching import cached_per
from mvlr_engine.support.notes import Refusal, listed


def terms_of(fit: Fit) -> list[Term]:
    """The design's, since a fit that is compared with another borrows that one's model."""
    return [block.term for block in fit.design.blocks]


def removed_terms(fit: Fit) -> list[Term]:
    """Those that a search took out. There are none if the model did not come from one."""
    removed = lacking(fit.model.searched_among, terms_of(fit))
    return [term for term in removed if set(term).isdisjoint(fit.responses)]


def before_search(fit: Fit) -> Fit:
    """The fit that has every term that was tried."""
    if not removed_terms(fit):
        return fit
    full = _with_every_term(fit)
    return full.with_model(full.model.changed(standard_errors=fit.model.standard_errors))


@cached_per("searched_among")
def _with_every_term(fit: Fit) -> Fit:
    if gone := [name for name in columns_of(removed_terms(fit)) if name not in fit.data]:
        raise Refusal(f"The search cannot be repeated, because the data no longer have {listed(gone)}.")
    tried = (term for term in fit.model.searched_among if set(term).isdisjoint(fit.responses))
    return refit(fit, terms=distinct_terms([*tried, *terms_of(fit)]), searched_among=(), blocks=())


def terms_in_use(fit: Fit) -> Mask:
    """Which of the terms of `before_search` the model has."""
    removed = removed_terms(fit)
    return np.array([term not in removed for term in terms_of(before_search(fit))])


def unneeded_terms(fit: Fit) -> list[Term]:
    """What a search would remove. It goes on from the model as it stands, by the rule that it started with."""
    full, in_use = before_search(fit), terms_in_use(fit)
    kept = search_of(full).kept(among=in_use)
    return lacking(terms_of(fit), [term for term, stays in zip(terms_of(full), kept, strict=True) if stays])


def optimism(fit: Fit) -> tuple[str, ...]:
    """What goes with every test and interval of a model that came from a search."""
    kept, removed = len(fit.design.blocks), len(removed_terms(fit))
    chosen = f"The terms were chosen by looking at these data ({kept:,} kept of {kept + removed:,})"
    return (f"{chosen}, so p-values are optimistic: too small, with intervals too narrow.",) if removed else ()
