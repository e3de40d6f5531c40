"""Why a prediction, and any settings that were chosen by it, may not be borne out."""

from collections.abc import Collection

import numpy as np

from mvlr_engine.diagnostics.checks.new_rows import cross_validated
from mvlr_engine.diagnostics.statistics.form.pure_error import has_repeated_runs, lack_of_fit
from mvlr_engine.fitting.fit import Fit, LeastSquares
from mvlr_engine.formatting import Style, format_number, p_phrase
from mvlr_engine.inference.coefficients import goodness_of_fit
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.results.common.new_rows import unpredicted
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.notes import listed

OVERFITTED = 0.3  # by which cross-validated R² falls short of R²


def _misfit(fit: Fit) -> Floats:
    tested = isinstance(fit, LeastSquares) and errors_of(fit).is_classical and has_repeated_runs(fit)
    return np.asarray(lack_of_fit(fit.checked()).p) if tested else np.ones(fit.m)


def lacking_fit(fit: Fit, responses: list[int]) -> list[int]:
    """Those that the model misses by more than repeated runs differ."""
    misfit = _misfit(fit)
    return [j for j in responses if misfit[j] < fit.model.alpha / len(responses)]


def overfitted(fit: Fit, responses: list[int]) -> list[int]:
    """Those that it predicts far worse than it fits them, or no better than their mean does."""
    predicted = cross_validated(fit).r2
    return [j for j in responses if goodness_of_fit(fit).r2[j] - predicted[j] > OVERFITTED or predicted[j] < 0]


def poorly_fitted(fit: Fit, responses: list[int], steered: Collection[int] = ()) -> list[str]:
    """One sentence, or none. A limit can be met by a response that nothing predicts, but none can be `steered`."""
    lacking, flattered = lacking_fit(fit, responses), overfitted(fit, responses)
    predicted, doubts = cross_validated(fit).r2, []
    if steered and not lacking and np.isnan(predicted).all():
        return ["Do not rely on it without a trial run: how well the model predicts could not be checked."]
    for j in responses:
        if j in lacking or j in flattered or (j in steered and unpredicted(fit)[j]):
            evidence = [f"lack of fit, {p_phrase(_misfit(fit)[j])}"] if j in lacking else []
            evidence += (
                [] if np.isnan(predicted[j]) else [f"cross-validated R² {format_number(predicted[j], Style.FRACTION)}"]
            )
            doubts.append(f"{fit.responses[j]} ({'; '.join(evidence)})")
    return [f"Do not rely on it without a trial run: the model predicts {listed(doubts)} poorly."] if doubts else []
