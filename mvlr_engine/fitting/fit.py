"""A fitted model: the small matrices from which every statistic follows."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.dataset import Dataset, Kind
from mvlr_engine.fitting.cholesky import Source, Triangle, factorise
from mvlr_engine.fitting.design import Design, build_design
from mvlr_engine.fitting.precise import precise_product
from mvlr_engine.fitting.sample import Rows, Sample, choose_sample
from mvlr_engine.model import Model
from mvlr_engine.support.arrays import Floats, Mask
from mvlr_engine.support.caching import cached
from mvlr_engine.support.notes import Refusal

MOST_RESPONSES = 500


@dataclass(frozen=True, eq=False)
class Fit:
    """With p design columns, of which k are kept, and m responses. An aliased column has a row of zeros."""

    sample: Sample
    design: Design
    source: Source
    triangle: Triangle
    coefficients: Floats
    """B, p × m."""
    root: Floats
    """p × k, with root·rootᵀ = V = (XᵀWX)⁻¹. The columns of √W·X·root are the orthonormal Q."""
    coordinates: Floats
    """Qᵀ√W·X, k × p."""
    effects: Floats
    """Qᵀ√W·Y, k × m: what each kept column adds, in turn, to the fit."""
    error_root: Floats
    """error_rootᵀ·error_root = E. It has fewer than m rows when E is singular."""
    unmix: Floats
    """m × m, from the triangle's transformed responses back to the user's."""

    @property
    def data(self) -> Dataset:
        return self.sample.data

    @property
    def model(self) -> Model:
        return self.sample.model

    @property
    def responses(self) -> tuple[str, ...]:
        return self.model.responses

    @property
    def n(self) -> int:
        return self.sample.size

    @property
    def m(self) -> int:
        return len(self.responses)

    @property
    def rank(self) -> int:
        return len(self.effects)

    @property
    def df(self) -> int:
        """The residual degrees of freedom, ν."""
        return self.n - self.rank

    @property
    def kept_columns(self) -> Mask:
        return self.triangle.kept[: self.design.width]

    @property
    def model_effects(self) -> Floats:
        """The effects of all terms together, beyond the intercept."""
        return self.effects[int(self.design.intercept) :]

    @cached
    def sscp(self) -> Floats:
        return cross_products(self.error_root, self.error_root)

    @cached
    def covariance(self) -> Floats:
        """Σ̂, which is undefined with no residual degrees of freedom."""
        return self.sscp() / (self.df or np.nan)

    @cached
    def sigma(self) -> Floats:
        return np.sqrt(self.covariance().diagonal())

    @cached
    def correlation(self) -> Floats:
        norms = np.sqrt(self.sscp().diagonal())
        return np.clip(ratio(self.sscp(), np.outer(norms, norms)), -1, 1)

    @cached
    def whitener(self) -> Floats | None:
        """U with U·Uᵀ = E⁻¹, or None if E is singular."""
        return np.linalg.inv(self.error_root) if len(self.error_root) == self.m else None


def ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """A quotient that is undefined, not infinite, where the divisor is 0."""
    quotient: Floats = top / np.where(bottom == 0, np.nan, bottom)
    return quotient


def without_rounding(values: Floats, sizes: Floats) -> Floats:
    """Exactly 0 where a value is only the rounding error of numbers of the given size."""
    return np.where(np.abs(values) <= 8 * np.finfo(float).eps * sizes, 0.0, values)


def cross_products(left: Floats, right: Floats) -> Floats:
    return without_rounding(left.T @ right, np.outer(np.sqrt(sum_of_squares(left)), np.sqrt(sum_of_squares(right))))


def fit_model(data: Dataset, model: Model) -> Fit:
    _check_roles(data, model)
    sample = choose_sample(data, model)
    return fit_design(sample, build_design(sample, model.terms))


def fit_design(sample: Sample, design: Design) -> Fit:
    source = _source(sample, design)
    triangle = factorise(source)
    x, y = slice(design.width), slice(design.width, None)
    kept_x, change = triangle.kept[x], triangle.basis.matrix
    upper, unmix = triangle.basis.undone(triangle.upper), np.linalg.inv(change[y, y])

    root = change[x, x] @ triangle.inverse[x, x][:, kept_x]
    coefficients = (root @ triangle.upper[x, y][kept_x] - change[x, y]) @ unmix
    if source.is_small and len(triangle.basis.replaced):
        coefficients = _refined(source, root, coefficients)

    error_root = upper[y, y][triangle.kept[y]]
    # What is left of a perfect fit is rounding, and tests built on it would be noise.
    imperfect = np.sqrt(sum_of_squares(error_root)) > triangle.tolerance[y]
    effects = upper[x, y][kept_x]
    effects[:, ~imperfect] *= np.abs(effects[:, ~imperfect]) > triangle.tolerance[y][~imperfect]
    return Fit(
        sample,
        design,
        source,
        triangle,
        coefficients,
        root,
        coordinates=upper[x, x][kept_x],
        effects=effects,
        error_root=error_root * imperfect,
        unmix=unmix * imperfect,
    )


def sum_of_squares(matrix: Floats) -> Floats:
    """Of each column."""
    sums: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return sums


def _check_roles(data: Dataset, model: Model) -> None:
    if not model.responses:
        raise Refusal("Mark at least one dependent column (Y).")
    if len(model.responses) > MOST_RESPONSES:
        raise Refusal(f"This model has {len(model.responses):,} responses, and the limit is {MOST_RESPONSES}.")
    if not model.terms and not model.intercept:
        raise Refusal("A model with no intercept needs at least one independent column (X).")
    predictors = set(model.predictors)
    for name in model.responses:
        if data[name].kind is not Kind.NUMBER or name in model.categorical:
            kind = Kind.DATE if data[name].kind is Kind.DATE else Kind.CATEGORY
            raise Refusal(f"{name} is a {kind}, and a dependent column must hold numbers.")
        if name in predictors:
            raise Refusal(f"{name} cannot be both dependent and independent.")
    for name in [*model.categorical, *model.reference_levels]:
        data[name]  # refuses a misspelt name, which would otherwise change the model silently


def _source(sample: Sample, design: Design) -> Source:
    width = design.width + len(sample.model.responses)

    def block(among: Rows) -> Floats:
        return design_block(sample, design, sample.rows(among))

    return Source(sample.size, width, block, design.intercept, sample.root_weights())


def design_block(sample: Sample, design: Design, rows: Rows) -> Floats:
    """[X Y]ᵀ for some rows of the dataset."""
    responses = [sample.data[name].values[rows] for name in sample.model.responses]
    block = np.empty((design.width + len(responses), len(responses[0])))
    design.fill(block, design.settings(sample.data, rows))
    for place, values in enumerate(responses, design.width):
        block[place] = values
    return block


def _refined(source: Source, root: Floats, coefficients: Floats) -> Floats:
    """One step of B += V·XᵀW(Y − XB) in extended precision, which recovers the last digits."""
    block = source.block(slice(None))
    x = block[: len(root)]
    weights = 1.0 if source.root_weights is None else source.root_weights**2
    to_residuals = np.hstack([-coefficients.T, np.eye(coefficients.shape[1])])
    residuals, residuals_rest = precise_product(to_residuals, block, splits=2)
    gradient, gradient_rest = precise_product(x, (residuals * weights).T, splits=2)
    gradient_rest += x @ (residuals_rest * weights).T
    return coefficients + root @ (precise_product(root.T, gradient)[0] + root.T @ gradient_rest)
