"""The one place where a kind of errors is chosen."""

from typing import Any

from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.estimators.multiple_imputation import Imputed
from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.errors.bootstrap import Bootstrap
from mvlr_engine.inference.errors.classical import Classical
from mvlr_engine.inference.errors.filtered import Filtered, FilteredHC3
from mvlr_engine.inference.errors.hac import HAC
from mvlr_engine.inference.errors.interface import Errors
from mvlr_engine.inference.errors.out_of_sample import OutOfSample
from mvlr_engine.inference.errors.pooled import Pooled
from mvlr_engine.inference.errors.sandwich import HC3, Clustered

_OF_ROWS: dict[str, Errors[Any]] = {
    "classical": Classical(),
    "HC3": HC3(),
    "bootstrap": Bootstrap(grouped=False),
    "HAC": HAC(),
}
_OF_GROUPS: dict[str, Errors[Any]] = {"classical": Clustered(), "bootstrap": Bootstrap(grouped=True)}
_IN_TIME: dict[str, Errors[Any]] = {"classical": Filtered(), "HC3": FilteredHC3()}


def errors_of(fit: Fit) -> Errors[Any]:
    """A Model refuses any combination that is not here."""
    if isinstance(fit, PartialLeastSquares):
        return OutOfSample()
    kinds = _IN_TIME if isinstance(fit, Autoregressive) else _OF_GROUPS if fit.model.cluster_by else _OF_ROWS
    errors = kinds[fit.model.standard_errors]
    return Pooled(errors) if isinstance(fit, Imputed) else errors
