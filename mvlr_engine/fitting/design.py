"""The design matrix X as a recipe. It is built a block of rows at a time, and never held whole."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr_engine.dataset import NO_LEVEL, Column, Dataset, Kind
from mvlr_engine.fitting.cholesky import TallMatrix
from mvlr_engine.fitting.sample import Rows, Sample
from mvlr_engine.model import MOST_COLUMNS, Term, columns_of, parts_of, power_label, term_label
from mvlr_engine.support.arrays import Codes, Floats, Indices
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal, listed

INTERCEPT = "(Intercept)"
MOST_LEVELS = 1000

Settings = Mapping[str, NDArray[Any]]
"""For each predictor, its numbers or the indices of its levels, one for each row."""


@dataclass(frozen=True, eq=False)
class Factor:
    """A categorical predictor, with the levels that occur in the rows used."""

    column: Column
    levels: tuple[str, ...]
    reference: int
    recode: Codes
    """The index in `levels` of each of the column's codes; its last entry serves NO_LEVEL."""

    @property
    def compared(self) -> Indices:
        """Every level but the reference."""
        return np.delete(np.arange(len(self.levels)), self.reference)

    def codes(self, rows: Rows) -> Codes:
        codes: Codes = self.recode[self.column.values[rows]]
        return codes


@dataclass(frozen=True, eq=False)
class TermBlock:
    """The columns of one term: a product of powers, split by the cells of its factors."""

    term: Term
    powers: Mapping[str, int]
    levels: Mapping[str, Indices]
    """The levels of each factor that have a column. The first factor varies fastest."""
    columns: slice
    centres: Mapping[str, float]
    """What is subtracted from some of its numbers before they are multiplied."""

    @property
    def label(self) -> str:
        return term_label(self.term)

    def lower(self, name: str) -> Term:
        """The term with one factor of this column less, sorted."""
        return tuple(sorted((Counter(self.term) - Counter([name])).elements()))

    def contains(self, other: "TermBlock") -> bool:
        """g × x contains g and x, but x² does not contain x."""
        return set(parts_of(other.term).items()) < set(parts_of(self.term).items())


@dataclass(frozen=True, eq=False)
class Design:
    intercept: bool
    blocks: tuple[TermBlock, ...]
    factors: Mapping[str, Factor]
    predictors: tuple[str, ...]
    width: int

    @cached
    def names(self) -> list[str]:
        """'(Intercept)', 'g[b]', 'x × g[b]'."""
        names = [INTERCEPT] if self.intercept else []
        for block in self.blocks:
            for level in self.cells(block):
                parts = (
                    f"{name}[{level[name]}]" if name in level else power_label(name, power)
                    for name, power in parts_of(block.term).items()
                )
                names.append(" × ".join(parts))
        return names

    def cells(self, block: TermBlock) -> list[dict[str, str]]:
        """For each of a term's columns, the level of each of its factors."""
        names = list(reversed(list(block.levels)))
        levels = ([self.factors[name].levels[i] for i in block.levels[name]] for name in names)
        return [dict(zip(names, cell, strict=True)) for cell in itertools.product(*levels)]

    @cached
    def by_term(self) -> dict[Term, TermBlock]:
        """With each term's columns sorted."""
        return {tuple(sorted(block.term)): block for block in self.blocks}

    @property
    def centres(self) -> dict[str, float]:
        return {name: centre for block in self.blocks for name, centre in block.centres.items()}

    def centred_on(self, centres: Mapping[str, float]) -> "Design":
        """The same model, with its numbers measured from other origins. With none, it is in natural units."""
        blocks = (
            replace(block, centres={name: centres[name] for name in block.powers if name in centres})
            for block in self.blocks
        )
        return replace(self, blocks=tuple(blocks))

    def for_sequence(self) -> "Design":
        """Centred only where each model on the way, which has the terms up to some point, fits the same."""
        earlier, centres = {()} if self.intercept else set[Term](), self.centres
        for block in self.blocks:
            centres = {
                name: at for name, at in centres.items() if name not in block.powers or block.lower(name) in earlier
            }
            earlier |= {tuple(sorted(block.term)), *([()] if len(block.term) == 1 and block.levels else [])}
        return self if centres == self.centres else self.centred_on(centres)

    def with_references(self, references: Mapping[str, str]) -> "Design":
        """The same model, with its factors compared with other levels."""
        factors = dict(self.factors)
        for name in factors.keys() & references:
            if references[name] not in factors[name].levels:
                raise Refusal(f"The rows used have no level “{references[name]}” of {name} to compare with.")
            factors[name] = replace(factors[name], reference=factors[name].levels.index(references[name]))

        def recoded(name: str, levels: Indices) -> Indices:
            return levels if len(levels) == len(factors[name].levels) else factors[name].compared

        blocks = (
            replace(block, levels={name: recoded(name, levels) for name, levels in block.levels.items()})
            for block in self.blocks
        )
        return replace(self, blocks=tuple(blocks), factors=factors)

    def settings(self, data: Dataset, rows: Rows) -> Settings:
        """The predictors in some rows of the data that the design was made from."""
        return {
            name: self.factors[name].codes(rows) if name in self.factors else data[name].values[rows]
            for name in self.predictors
        }

    def fill(self, out: Floats, settings: Settings) -> None:
        """Write Xᵀ for the given settings into the first `width` rows of `out`."""
        if self.intercept:
            out[0] = 1.0
        for block in self.blocks:
            product = multiply_powers(block, settings)
            if not block.levels:
                out[block.columns] = product
                continue
            cell, stride = np.full(out.shape[1], block.columns.start), 1
            has_column = np.ones(out.shape[1], bool)
            for name, levels in block.levels.items():
                place = np.full(len(self.factors[name].levels), -1)
                place[levels] = np.arange(len(levels))
                within = place[settings[name]]
                has_column &= within >= 0
                cell += within * stride
                stride *= len(levels)
            out[block.columns] = 0.0
            rows = np.flatnonzero(has_column)
            out[cell[rows], rows] = product[rows] if block.powers else 1.0

    def matrix(self, settings: Settings, rows: int) -> Floats:
        """X itself, for a few rows."""
        out = np.empty((self.width, rows))
        self.fill(out, settings)
        return out.T


def multiply_powers(block: TermBlock, settings: Settings) -> Any:
    """The numeric part of a term; 1.0 if it has none."""
    product = None
    for name, power in block.powers.items():
        values = settings[name] - block.centres[name] if name in block.centres else settings[name]
        values = values if power == 1 else values**power
        product = values if product is None else product * values
    return 1.0 if product is None else product


def design_and_responses(sample: Sample, design: Design) -> TallMatrix:
    """[X Y] for the sample's rows."""

    def block(among: Rows) -> Floats:
        return design_block(sample, design, sample.rows(among))

    width = design.width + len(sample.model.responses)
    return TallMatrix(sample.size, width, block, design.intercept, sample.sqrt_weights())


def design_block(sample: Sample, design: Design, rows: Rows) -> Floats:
    """[X Y]ᵀ for some rows of the dataset."""
    responses = [sample.data[name].values[rows] for name in sample.model.responses]
    block = np.empty((design.width + len(responses), len(responses[0])))
    design.fill(block, design.settings(sample.data, rows))
    for place, values in enumerate(responses, design.width):
        block[place] = values
    return block


def build_design(sample: Sample, terms: tuple[Term, ...]) -> Design:
    model, predictors = sample.model, columns_of(terms)
    factors = {
        name: _factor(sample, name)
        for name in predictors
        if name in model.categorical or sample.data[name].kind is Kind.CATEGORY
    }
    present = {tuple(sorted(term)) for term in terms} | ({()} if model.intercept else set())
    blocks, width = [], int(model.intercept)
    for term in terms:
        blocks.append(_block(term, factors, present.__contains__, width))
        width = blocks[-1].columns.stop
        if len(term) == 1 and term[0] in factors:
            present.add(())  # with no intercept, the first factor's columns add up to one
    if width > MOST_COLUMNS:
        widest = max(blocks, key=lambda block: block.columns.stop - block.columns.start)
        raise Refusal(
            f"This model needs {width:,} coefficients for each response, and the limit is {MOST_COLUMNS:,}. "
            f"Its largest term is {widest.label}, with {widest.columns.stop - widest.columns.start:,}."
        )
    design = Design(model.intercept, tuple(blocks), factors, predictors, width)
    movable = _movable(design, present) if model.test_at == "means" else []
    return design.centred_on({name: _centre(sample, name) for name in movable}) if movable else design


def _movable(design: Design, present: Collection[Term]) -> list[str]:
    """In a model with a power or a product, the numbers whose zero can be moved without changing the fit."""
    if not any(block.powers and len(block.term) > 1 for block in design.blocks):
        return []
    fixed = {name for block in design.blocks for name in block.powers if block.lower(name) not in present}
    return [name for name in design.predictors if name not in design.factors and name not in fixed]


def _centre(sample: Sample, name: str) -> float:
    """The mean. That of a balanced design in coded units is 0, whatever the rounding."""
    values = sample.observed(name)
    with np.errstate(over="ignore"):
        mean = float(values.mean()) if len(values) else 0.0
    return mean if abs(mean) > 1e-15 * np.abs(values[:1000]).max(initial=0) else 0.0


def _block(term: Term, factors: Mapping[str, Factor], in_model: Callable[[Term], bool], start: int) -> TermBlock:
    """A factor loses its reference level when the term without that factor is in the model."""
    powers, levels = {}, {}
    for name, power in parts_of(term).items():
        if name not in factors:
            powers[name] = power
            continue
        if power > 1:
            raise Refusal(f"{name} is a category, so it cannot be raised to a power.")
        rest = tuple(sorted(other for other in term if other != name))
        levels[name] = factors[name].compared if in_model(rest) else np.arange(len(factors[name].levels))
    return TermBlock(term, powers, levels, slice(start, start + math.prod(map(len, levels.values()))), {})


def _factor(sample: Sample, name: str) -> Factor:
    column = sample.data[name].as_category()
    occurs = np.zeros(len(column.levels) + 1, bool)
    occurs[column.values[sample.rows()]] = True
    occurs = occurs[:NO_LEVEL]
    count = int(occurs.sum())
    if not count:
        raise Refusal(f"{name} has no value in the rows that can be used.")
    if count > max(8, 0.75 * sample.size):
        raise Refusal(
            f"{name} has {count:,} different values in {sample.size:,} rows. It looks like an ID or free text, "
            "which names rows rather than groups them, so it cannot be a predictor."
        )
    if count > MOST_LEVELS:
        raise Refusal(f"{name} has {count:,} levels, and the limit for a predictor is {MOST_LEVELS:,}.")
    levels = tuple(column.levels[code] for code in np.flatnonzero(occurs))
    wanted = sample.model.reference_levels.get(name, levels[0])
    if wanted not in column.levels:
        raise Refusal(f"{name} has no level “{wanted}” to use as the reference. Its levels are {listed(levels)}.")
    recode = np.append(np.where(occurs, occurs.cumsum() - 1, NO_LEVEL), NO_LEVEL).astype(np.int32)
    return Factor(column, levels, levels.index(wanted) if wanted in levels else 0, recode)
