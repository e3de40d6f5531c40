"""The direction and size of effects, in words. Only a term that passed its joint test is described."""

from collections import Counter

import numpy as np

from mvlr_engine.fitting.design import TermBlock
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.formatting import Style, equation, format_number, level_text, p_phrase, places_beside
from mvlr_engine.inference.coefficients import effects
from mvlr_engine.inference.terms import term_tests
from mvlr_engine.results.common.labels import Labels, is_zero_or_one
from mvlr_engine.results.tests.contrasts import contrast_table
from mvlr_engine.support.notes import Refusal, listed

MOST_EFFECTS = 12


def effects_in_words(fit: Fit, labels: Labels, places: int | None) -> list[str]:
    found, design, alpha = effects(fit), fit.design, fit.model.alpha
    tests = zip(design.blocks, term_tests(fit)[1:], strict=True)
    clear = [
        (block, row, cell, np.flatnonzero(found.p[row] < alpha).tolist())
        for block, test in sorted((each for each in tests if each[1].p < alpha), key=lambda each: each[1].p)
        if _has_references(fit, block)
        for row, cell in enumerate(design.cells(block), block.columns.start)
    ]

    def size(row: int, j: int) -> str:
        b, margin = found.estimate[row, j], found.margin[row, j]
        enough = places_beside(found.std_error[row, j], places)
        b, low, high = (format_number(each, Style.NUMBER, enough) for each in (b, b - margin, b + margin))
        return f"(B = {b}, {level_text(fit.model.confidence)} CI [{low}, {high}])"

    def sentence(block: TermBlock, row: int, cell: dict[str, str], responses: list[int]) -> str:
        opening, phrase, ways = _wording(fit, block, cell, labels(design.names()[row]), labels)
        parts = [
            f"{phrase.format(y=labels(fit.responses[j]), way=ways[int(found.estimate[row, j] > 0)])} {size(row, j)}"
            for j in responses
        ]
        return f"{opening}{_where(fit, block, labels)}, {listed(parts, len(parts))}."

    sentences, room = [], MOST_EFFECTS
    for block, row, cell, responses in clear:
        if responses and room > 0:
            sentences.append(sentence(block, row, cell, responses[:room]))
        room -= len(responses)
    if not sentences:
        return []
    held = ["Each of these holds the other terms fixed."] if len(design.blocks) > 1 else []
    return [*sentences, *held, *(["The regression table gives the rest."] if room < 0 else [])]


def contrasts_in_words(fit: Fit, labels: Labels, places: int | None) -> list[str]:
    """A planned contrast is reported whatever its p."""
    try:
        table = contrast_table(fit)
    except Refusal:  # there are none, or their table says why
        return []

    def sentence(row: int) -> str:
        b, low, high = (
            format_number(table[key][row], Style.NUMBER, places) for key in ("estimate", "ci_low", "ci_high")
        )
        t = equation(f"t({format_number(table['df'][row], Style.COUNT)})", table["t"][row], Style.STATISTIC, places)
        return (
            f"For {labels(table['response'][row])}, the contrast “{labels.within(table['contrast'][row])}” was {b}, "
            f"{level_text(fit.model.confidence)} CI [{low}, {high}], {t}, {p_phrase(table['p_holm'][row])}."
        )

    tested = np.flatnonzero(np.isfinite(table["p_holm"])).tolist()
    adjusted = ["The contrasts' p-values have Holm's adjustment."] if len(tested) > 1 else []
    rest = ["Their table gives the rest."] if len(tested) > MOST_EFFECTS else []
    return [*map(sentence, tested[:MOST_EFFECTS]), *adjusted, *rest]


def _has_references(fit: Fit, block: TermBlock) -> bool:
    """With a column for every level, a coefficient is no comparison, and its sign no finding."""
    return all(len(coded) < len(fit.design.factors[name].levels) for name, coded in block.levels.items())


def _wording(
    fit: Fit, block: TermBlock, cell: dict[str, str], coefficient: str, labels: Labels
) -> tuple[str, str, tuple[str, str]]:
    """How the sentence opens, what it says of a response, and the words for a negative and a positive coefficient."""
    first, direction = block.term[0], ("lower", "higher")
    if len(block.term) == 1 and cell:
        return f"For {coefficient}, compared with {_reference(fit, first)}", "{y} was {way}", direction
    if len(block.term) == 1 and is_zero_or_one(fit, first):
        return f"For {coefficient} = 1, compared with 0", "{y} was {way}", direction
    if len(block.term) == 1:
        return f"For each unit more of {coefficient}", "{y} was {way}", direction
    if block.term == (first, first):
        return f"Against {labels(first)}", "{y} curved {way}", ("downwards", "upwards")
    if len(block.term) == 2 and block.powers:
        number = next(iter(block.powers))
        (other,) = set(block.term) - {number}
        opening = (
            f"For {labels(other)}: {cell[other]}, compared with {_reference(fit, other)}"
            if cell
            else f"For each unit more of {labels(other)}"
        )
        slope = labels(number).replace("{", "{{").replace("}", "}}")
        return opening, f"the slope of {{y}} on {slope} was {{way}}", direction
    return f"For {coefficient}", "the coefficient of {y} was {way}", ("negative", "positive")


def _reference(fit: Fit, name: str) -> str:
    factor = fit.design.factors[name]
    return factor.levels[factor.reference]


def _where(fit: Fit, block: TermBlock, labels: Labels) -> str:
    """A term that is part of a higher one has its coefficient at one setting of the rest."""
    higher = (Counter(other.term) for other in fit.design.blocks if Counter(block.term) < Counter(other.term))
    rest = dict.fromkeys(name for term in higher for name in term - Counter(block.term))

    def setting(name: str) -> str:
        if name in fit.design.factors:
            return f"{labels(name)} at {_reference(fit, name)}"
        return f"{labels(name)} at {'its mean' if name in fit.design.centres else 0}"

    return f", with {listed([setting(name) for name in rest], len(rest))}" if rest else ""
