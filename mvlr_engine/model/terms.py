"""Terms, and how they are written."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mvlr_engine.model.values import checked_name
from mvlr_engine.support.notes import Refusal

Term = tuple[str, ...]
"""Columns multiplied together; a repeated name is a power."""

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def columns_of(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for name in term))


def parts_of(term: Term) -> dict[str, int]:
    """The power of each distinct column, in the order written."""
    return {name: term.count(name) for name in term}


def power_label(name: str, power: int) -> str:
    return name if power == 1 else name + str(power).translate(_SUPERSCRIPTS)


def term_label(term: Term) -> str:
    """'x × g', 'x²'."""
    return " × ".join(power_label(name, power) for name, power in parts_of(term).items())


def distinct_terms(terms: Iterable[str | Sequence[str]]) -> tuple[Term, ...]:
    """A bare name is a one-column term; a term repeated, in any order of its columns, counts once."""
    distinct: dict[Term, Term] = {}
    for entry in [terms] if isinstance(terms, str) else terms:
        term = (entry,) if isinstance(entry, str) else tuple(map(checked_name, entry))
        if not term:
            raise Refusal("A term must name at least one column.")
        distinct.setdefault(tuple(sorted(term)), term)
    return tuple(distinct.values())


def lacking(terms: Iterable[Term], others: Iterable[Term]) -> list[Term]:
    """Those of `terms` that are not among the others, in any order of their columns."""
    present = {tuple(sorted(term)) for term in others}
    return [term for term in terms if tuple(sorted(term)) not in present]


def builds_on(term: Term, lower: Term) -> bool:
    """x × g builds on x and g, and x² on x."""
    return len(lower) < len(term) and lower[0] in term and Counter(lower) < Counter(term)
