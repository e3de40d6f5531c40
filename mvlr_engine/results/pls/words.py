"""Partial least squares in sentences. What it claims is only how well it predicted rows that it had not seen."""

import numpy as np

from mvlr_engine.diagnostics.card import first_remedy, qualification
from mvlr_engine.diagnostics.checks.new_rows import cross_validated
from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.formatting import Style, format_number, roughly
from mvlr_engine.results.common.labels import Labels
from mvlr_engine.results.common.new_rows import unpredicted
from mvlr_engine.results.common.remarks import Remarks, warning
from mvlr_engine.support.notes import counted, listed

RULE = "The rule is to keep the fewest components whose errors are within one standard error of the least."
MOST_NAMED = 3
MOST_IN_A_PAPER = 8


def _count(fit: PartialLeastSquares) -> str:
    return counted(len(fit.components), "component") if len(fit.components) else "no component"


def how_fitted(fit: PartialLeastSquares) -> str:
    scaled = "each column scaled to a standard deviation of 1" if fit.model.scale else "the columns centred, not scaled"
    return f"Partial least squares with {_count(fit)}, and {scaled}."


def choice_of_components(fit: PartialLeastSquares) -> str:
    wanted, suggested, count = fit.model.components, fit.validation.suggested, len(fit.components)
    if wanted:
        fewer = f"These rows allow {_count(fit)}, not the {wanted} that you set."
        own = f"You set {_count(fit)}." if wanted == count else fewer
        return own if suggested == count else f"{own} Cross-validation suggests {suggested or 'none'}."
    if not count:
        return "No component predicts left-out rows clearly better than the mean does, so none is kept."
    if count == len(fit.validation.squared_errors) - 1 < fit.design.width - 1:
        return f"Cross-validation chose {_count(fit)}, the most that it tried. More may do better."
    return f"Cross-validation chose {_count(fit)}."


def _predicts_nothing(fit: PartialLeastSquares) -> np.ndarray:
    return np.asarray(unpredicted(fit) | np.isnan(cross_validated(fit).r2) | (not len(fit.components)))


def nothing_to_read(fit: PartialLeastSquares) -> str:
    """A warning above results that would otherwise be read for meaning."""
    return "The model predicts nothing, so these values mean nothing." if _predicts_nothing(fit).all() else ""


def early_headline(fit: PartialLeastSquares) -> Remarks:
    return Remarks((f"Partial least squares, with {_count(fit)}. Checking how well it predicts…",))


def headline(fit: PartialLeastSquares) -> Remarks:
    if (warned := warning(fit)).sentences:
        return warned
    return Remarks((f"{_finding(fit)} {qualification(fit)}".strip(),), first_remedy(fit))


def _finding(fit: PartialLeastSquares) -> str:
    found, useless = cross_validated(fit), _predicts_nothing(fit)
    if useless.all():
        means = f"the mean of {fit.responses[0]}" if fit.m == 1 else "the responses' means"
        return f"The model predicts nothing: for rows that it has not seen, it is not clearly better than {means}."
    good = np.flatnonzero(~useless)
    shares = " to ".join(dict.fromkeys(_share(each) for each in (found.r2[good].min(), found.r2[good].max())))
    misses = listed([f"{roughly(found.error[j])} in {fit.responses[j]}" for j in good])
    what = fit.responses[0] if fit.m == 1 else listed([fit.responses[j] for j in good], MOST_NAMED)
    what = "the responses" if len(good) == fit.m > MOST_NAMED else what
    sentence = (
        f"With {_count(fit)}, the model predicts {shares} of the variation in {what} for rows that it has not seen"
    )
    sentence += f", and typically misses by {misses}." if len(good) <= MOST_NAMED else "."
    rest = listed([name for name, is_useless in zip(fit.responses, useless, strict=True) if is_useless], MOST_NAMED)
    return f"{sentence} It predicts nothing of {rest}." if rest else sentence


def _share(r2: float) -> str:
    return f"{r2:.0%}" if r2 < 0.995 else f"{min(r2, 0.999):.1%}"


def methods(fit: PartialLeastSquares) -> list[str]:
    """They follow the paper's sentences on the model and its rows."""
    scaled = "centred and scaled to unit variance" if fit.model.scale else "centred, and not scaled"
    if fit.model.components:
        chosen = f"We set the model to have {_count(fit)}."
    else:
        chosen = (
            f"We kept {_count(fit)}: the fewest whose cross-validated errors were within one standard error of the "
            "least. That choice was repeated within each fold."
        )
    return [f"Predictors and responses were {scaled}, anew in each fold.", chosen]


def results(fit: PartialLeastSquares, labels: Labels, places: int | None) -> list[str]:
    found, useless = cross_validated(fit), _predicts_nothing(fit)

    def figures(j: int) -> str:
        r2, error = format_number(found.r2[j], Style.FRACTION, places), format_number(found.error[j])
        return f"{r2} for {labels(fit.responses[j])} (root mean square error {error})"

    known = sorted(np.flatnonzero(np.isfinite(found.r2)).tolist(), key=found.r2.__getitem__)
    each = f"was {listed([figures(j) for j in sorted(known)], MOST_IN_A_PAPER)}"
    span = f"ranged from {figures(known[0])} to {figures(known[-1])}" if len(known) > MOST_IN_A_PAPER else each
    rest = listed([labels(name) for name, is_useless in zip(fit.responses, useless, strict=True) if is_useless])
    return [
        *([f"Cross-validated R² {span}."] if known else []),
        *([f"The model predicted {rest} no clearly better than the mean did."] if rest else []),
        *warning(fit).sentences,
        "The model is for prediction: its coefficients were not tested, and it does not show cause.",
    ]
