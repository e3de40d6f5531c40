"""How well a model will predict new rows, which depends on whether its own rows are independent."""

from dataclasses import replace

from mvlr_engine.diagnostics.checks.dependence.independence import independence
from mvlr_engine.diagnostics.checks.pls.independence import judge_left_out_rows
from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.fitting.folds import AS_DECLARED, Likeness
from mvlr_engine.inference.selection.cross_validation import CrossValidation, cross_validate, unavailable
from mvlr_engine.support.caching import cached_per
from mvlr_engine.support.notes import Refusal

BECAUSE_ALIKE = "Rows are left out together because the check of independence finds them alike."


@cached_per("standard_errors", "within", "searched_among")
def cross_validated(fit: Fit) -> CrossValidation:
    """The one figure for how well each response is predicted. Where there is none, it is NaN and `method` says why."""
    try:
        found = _likeness(fit)
        result = cross_validate(fit, found)
    except Refusal as refusal:
        return unavailable(fit, str(refusal))
    return replace(result, method=f"{result.method} {BECAUSE_ALIKE}") if any(found) else result


def _likeness(fit: Fit) -> Likeness:
    """The folds are those that the model would have, had the user taken the card's advice."""
    if fit.model.folds or fit.model.autoregressive:
        return AS_DECLARED
    try:
        finding = judge_left_out_rows(fit) if isinstance(fit, PartialLeastSquares) else independence(fit)
    except Refusal:
        return AS_DECLARED
    if not finding.pressing:
        return AS_DECLARED
    groups = (remedy.change(fit.model).cluster_by for remedy in finding.remedies)
    by = next((name for name in groups if name not in (None, fit.model.cluster_by)), None)
    return Likeness(by, in_time=by is None)
