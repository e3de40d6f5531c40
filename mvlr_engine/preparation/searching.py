"""Removing terms because of what the data show, and bringing them back. The model remembers what it was chosen from."""

from collections.abc import Collection

from mvlr_engine.model import Model, Term
from mvlr_engine.model.terms import builds_on, distinct_terms, lacking
from mvlr_engine.preparation.follow import with_terms


def with_terms_removed(model: Model, terms: Collection[Term]) -> Model:
    """Their powers and products go with them, which keeps the hierarchy."""
    kept = [term for term in lacking(model.terms, terms) if not any(builds_on(term, gone) for gone in terms)]
    return model if len(kept) == len(model.terms) else with_terms(model.changed(searched_among=_tried(model)), kept)


def with_term_restored(model: Model, term: Term) -> Model:
    """In its old place, with the terms that it builds on."""
    tried, terms = _tried(model), list(model.terms)
    for each in lacking([other for other in tried if other == term or builds_on(term, other)], terms):
        earlier = tried[: tried.index(each)]
        terms.insert(max((i + 1 for i, other in enumerate(terms) if other in earlier), default=0), each)
    return model.changed(terms=terms, searched_among=tried if lacking(tried, terms) else ())


def _tried(model: Model) -> tuple[Term, ...]:
    return distinct_terms([*model.searched_among, *model.terms])
