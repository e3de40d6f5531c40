"""A fitted model: what any estimator gives, and what only least squares does."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from mvlr_engine.dataset import Dataset
from mvlr_engine.fitting.cholesky import Cholesky, TallMatrix
from mvlr_engine.fitting.design import Design
from mvlr_engine.fitting.sample import Sample
from mvlr_engine.model import Model
from mvlr_engine.support.algebra import cross_products, ratio, sum_of_squares
from mvlr_engine.support.arrays import Floats, Mask
from mvlr_engine.support.caching import cached, sharing_cache


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """With p design columns, of which k are not aliased, and m responses. An aliased column has a row of zeros.

    Whatever the estimator, the design is held as √W·X = Q·R, with Q orthonormal.
    """

    sample: Sample
    design: Design
    xy: TallMatrix
    cholesky: Cholesky
    r_factor: Floats
    """R, k × p."""
    r_inverse: Floats
    """p × k, with R⁻¹·R⁻ᵀ = V = (XᵀWX)⁻¹."""
    coefficients: Floats
    """B, p × m."""
    effects: Floats
    """R·B, k × m: what each column adds, in turn, to the fit."""
    sscp_factor: Floats
    """Upper triangular F, with FᵀF = E. It has fewer than m rows when E is singular."""
    new_data: Dataset | None = field(default=None, kw_only=True)
    """Other rows, to predict and to check the model on. They take no part in the fit."""
    checked_as: ClassVar[str] = ""
    """A sentence on the residuals of `checked`, where they are not simply this fit's."""
    is_tested: ClassVar[bool] = True
    """Whether its coefficients have standard errors and tests."""

    @abstractmethod
    def checked(self) -> "LeastSquares":
        """The fit whose residuals should be independent and observed, and which the checks therefore judge."""

    def out_of_sample_errors(self) -> Floats | None:
        """Observed less predicted, m × n, if the estimator cross-validates itself, with any choice that it makes."""
        return None

    def with_model(self, model: Model) -> Self:
        """The same fit and all that has been computed from it, for a model that `has_same_fit`."""
        return self if model is self.model else sharing_cache(self, sample=sharing_cache(self.sample, model=model))

    def with_new_data(self, data: Dataset | None) -> Self:
        return self if data is self.new_data else sharing_cache(self, new_data=data)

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
        """The residual degrees of freedom, ν = n − k."""
        return self.n - self.rank

    @property
    def unaliased(self) -> Mask:
        return self.cholesky.unaliased[: self.design.width]

    @property
    def model_effects(self) -> Floats:
        """The effects of all terms together, beyond the intercept."""
        return self.effects[int(self.design.intercept) :]

    @cached
    def sscp(self) -> Floats:
        """E, the sums of squares and cross-products of the weighted residuals."""
        return cross_products(self.sscp_factor, self.sscp_factor)

    @cached
    def covariance(self) -> Floats:
        """Σ̂ = E/ν, which is undefined with no residual degrees of freedom."""
        return self.sscp() / (self.df or np.nan)

    @cached
    def sigma(self) -> Floats:
        """σ̂ⱼ = √Σ̂ⱼⱼ."""
        return np.sqrt(self.covariance().diagonal())

    @cached
    def correlation(self) -> Floats:
        """Eᵢⱼ/√(Eᵢᵢ·Eⱼⱼ)."""
        norms = np.sqrt(self.sscp().diagonal())
        return np.clip(ratio(self.sscp(), np.outer(norms, norms)), -1, 1)

    @cached
    def whitener(self) -> Floats | None:
        """U with U·Uᵀ = E⁻¹, or None if E is singular."""
        return np.linalg.inv(self.sscp_factor) if len(self.sscp_factor) == self.m else None

    def explained(self) -> Floats:
        """The sum of squares that the terms account for in each response."""
        return sum_of_squares(self.model_effects)

    def total_squares(self) -> Floats:
        """Of each response about its mean, or about 0 in a model with no intercept."""
        return self.explained() + self.sscp().diagonal()

    def mean(self, column: str) -> float:
        """Unweighted, over the rows used."""
        return float(self.sample.values(column).mean())


@dataclass(frozen=True, eq=False)
class LeastSquares(Fit):
    """Its residuals are orthogonal to Q. So sums of squares add up, and deleting a row has a closed form."""

    to_responses: Floats
    """m × m, from the Cholesky factor's transformed responses back to the user's."""

    def checked(self) -> "LeastSquares":
        return self

    def geometry(self) -> tuple[Design, TallMatrix, Cholesky, Floats, Floats]:
        """The fields that hold X, for another estimator's fit of the same design."""
        return self.design, self.xy, self.cholesky, self.r_factor, self.r_inverse
