"""The result of a test of an assumption, and why a test may not apply."""

from dataclasses import dataclass

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.preparation.remedy import Unavailable
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.distributions import chi2_tail, special

Values = Floats | float


@dataclass(frozen=True, eq=False)
class Outcome:
    """The statistic is an array for a test of each response, and a number for a joint test. NaN: it does not apply."""

    statistic: Values = np.nan
    p: Values = np.nan
    df1: Values = np.nan
    df2: Values = np.nan
    lags: float = np.nan
    raw: Values = np.nan
    reason: str = ""
    """Why it does not apply, as a clause."""

    @classmethod
    def chi2(cls, statistic: Values, df: float, lags: float = np.nan, raw: Values = np.nan) -> "Outcome":
        return cls(statistic, chi2_tail(statistic, df), df, lags=lags, raw=raw)

    def excess(self) -> Floats:
        """What a χ² statistic has beyond the value that chance would give."""
        return np.asarray(np.maximum(self.statistic - self.df1, 0))


def normal_two_sided(z: Values) -> Floats:
    return np.asarray(2 * special().ndtr(-np.abs(z)))


def why_not_joint(fit: Fit, most_responses: int) -> str:
    """Empty if a test of all the responses together is defined, and not too large."""
    if fit.whitener() is None:
        return "the residual covariance is singular"
    return f"it would be too large for more than {most_responses} responses" if fit.m > most_responses else ""


def require_residuals(fit: Fit) -> None:
    if not fit.df:
        raise Unavailable("There are no more rows than coefficients, which leaves no residuals to examine.")
    if not fit.sigma().any():
        raise Unavailable("The model fits perfectly, which leaves no residuals to examine.")
