"""Building a model's terms from a selection of the ones it has."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from mvlr_engine.model import MOST_COLUMNS, Model, Term, columns_of
from mvlr_engine.model.arrangement import block_numbers, block_sizes
from mvlr_engine.support.notes import Refusal

MOST_FACTORS_IN_A_PRODUCT = 6


def with_interaction(model: Model, chosen: Sequence[Term]) -> Model:
    """The product of the chosen terms' columns, with every smaller product that it implies."""
    names = columns_of(chosen)
    if not 2 <= len(names) <= MOST_FACTORS_IN_A_PRODUCT:
        raise Refusal(f"Select from 2 to {MOST_FACTORS_IN_A_PRODUCT} predictors to multiply together.")
    return _adding(model, (term for size in range(1, len(names) + 1) for term in itertools.combinations(names, size)))


def with_next_powers(model: Model, chosen: Sequence[Term], categories: Collection[str]) -> Model:
    """x² for x; x³ if the model has x² already."""
    names = [name for name in columns_of(chosen) if name not in categories]
    if not names:
        raise Refusal("Select a numeric predictor. A category cannot be raised to a power.")
    powers = ((name,) * next(k for k in itertools.count(2) if (name,) * k not in model.terms) for name in names)
    return _adding(model, powers)


def with_two_way_terms(model: Model) -> Model:
    return _adding(model, itertools.combinations(model.predictors, 2))


def with_full_quadratic(model: Model, categories: Collection[str]) -> Model:
    return with_two_way_terms(_adding(model, ((name, name) for name in model.predictors if name not in categories)))


def with_term_moved(model: Model, term: Term, by: int) -> Model:
    """At the edge of its block, a term steps into the next block instead."""
    numbers, place = block_numbers(model.blocks), model.terms.index(term)
    if 0 <= place + by < len(numbers) and numbers[place] != numbers[place + by]:
        numbers[place] = numbers[place + by]
        return model.changed(blocks=block_sizes(numbers))
    terms = [other for other in model.terms if other != term]
    terms.insert(max(0, model.terms.index(term) + by), term)
    return model.changed(terms=terms)


def with_new_block(model: Model, chosen: Sequence[Term]) -> Model:
    """The chosen terms as a last block. Their products and powers go with them, since those cannot come earlier."""
    parts, last = list(map(Counter, chosen)), len(model.blocks) + 2
    numbers = {
        term: last if any(part <= Counter(term) for part in parts) else number
        for term, number in zip(model.terms, block_numbers(model.blocks or [len(model.terms)]), strict=True)
    }
    if min(numbers.values()) == last:
        raise Refusal("Select only the terms that the new block adds. The others make up the earlier blocks.")
    return model.changed(terms=sorted(numbers, key=numbers.__getitem__), blocks=block_sizes(numbers.values()))


def _adding(model: Model, terms: Iterable[Term]) -> Model:
    added = list(itertools.islice(terms, MOST_COLUMNS + 1))
    if len(added) > MOST_COLUMNS:
        raise Refusal(f"That would add more than {MOST_COLUMNS:,} terms, which is the limit on coefficients.")
    return model.changed(terms=[*model.terms, *added])
