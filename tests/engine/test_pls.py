"""Partial least squares, against NIPALS written out plainly."""

import numpy as np
import pytest

from mvlr_engine import analyze
from mvlr_engine.inference.predicting.prediction import predict
from mvlr_engine.reading import from_frame
from mvlr_engine.support.notes import Refusal
from tests.engine.spectra import Nipals, calibration, left_out_errors, spectra


def matrices(frame):
    return frame.filter(regex="^nm").to_numpy(), frame.filter(regex="^y").to_numpy()


@pytest.mark.parametrize("seed", range(12))
def test_any_shape_equals_nipals_in_the_whole_and_in_each_fold(seed):
    random = np.random.default_rng(seed)
    rows, width, responses = [(30, 60, 1), (40, 8, 3), (600, 6, 2)][seed % 3]
    frame = spectra(rows, width, responses, seed) * 10.0 ** random.integers(-1, 2, responses + width) + 1000
    x, y = matrices(frame)
    count, scale, weighted = int(random.integers(1, 6)), bool(seed % 2), seed % 4 > 1
    weights = random.uniform(0.5, 3, rows) if weighted else np.ones(rows)
    model = calibration(frame, components=count, scale=scale, weights="w" if weighted else None)
    fit = analyze(frame.assign(w=weights), model).fit
    assert fit.coefficients == pytest.approx(Nipals(x, y, count, scale, weights).coefficients, rel=1e-6, abs=1e-8)
    errors = left_out_errors(x, y, fit.validation.folds.of_rows, count, scale=scale, weights=weights)
    assert fit.out_of_sample_errors() == pytest.approx(errors.T, abs=1e-6)
    assert fit.covariance() == pytest.approx((errors.T * weights) @ errors / rows, rel=1e-6)
    assert fit.validation.squared_errors[count] == pytest.approx(weights @ errors**2, rel=1e-6)


def test_a_row_has_no_say_in_the_choice_by_which_it_is_predicted():
    frame = spectra(40, 30, 1, seed=3, noise=0.25)
    x, y = matrices(frame)
    fit, folds, counts = analyze(frame, calibration(frame, folds=4)).fit, np.arange(40) // 10, []
    for fold in range(4):
        seen = folds != fold
        loss = np.log([(left_out_errors(x[seen], y[seen], folds[seen], a) ** 2).sum() for a in range(15)])
        counts.append(np.argmax(loss <= loss.min() + np.sqrt(2 / 30)))
        expected = y[~seen] - Nipals(x[seen], y[seen], counts[-1]).predict(x[~seen])
        assert fit.out_of_sample_errors().T[~seen] == pytest.approx(expected)
    assert len(set(counts)) > 1


def test_with_every_component_it_is_least_squares_with_factors_and_products():
    frame = spectra(80, 3).assign(g=list("abcd") * 20)
    terms = ["nm1100", "nm1102", "nm1104", "g", ("nm1100", "nm1100"), ("g", "nm1102")]
    model = calibration(frame, terms=terms, components=50)
    ours, plain = analyze(frame, model), analyze(frame, model.changed(method="least_squares"))
    assert ours.table("coefficients")["estimate"] == pytest.approx(plain.table("coefficients")["estimate"], rel=1e-6)


def test_new_samples_are_predicted_and_covered_and_only_strange_ones_extrapolate():
    frame, new = spectra(80), spectra(1000, seed=1)
    fit = analyze(frame, calibration(frame)).fit
    found = predict(fit, from_frame(new))
    low, high = found.interval(new_observation=True)
    assert not found.refused.any() and found.extrapolated.mean() < 0.04
    assert 0.9 < ((low < matrices(new)[1]) & (matrices(new)[1] < high)).mean() < 0.99
    new.loc[0, "nm1200":"nm1220"] += 1
    new.iloc[1, 2:] *= 3
    assert predict(fit, from_frame(new)).extrapolated[:2].all()


@pytest.mark.parametrize(
    "keys", [{"intercept": False}, {"standard_errors": "HC3"}, {"missing": "impute"}, {"autoregressive": 1}]
)
def test_what_it_cannot_do_is_refused(keys):
    with pytest.raises(Refusal, match="Partial least squares does not go with"):
        calibration(spectra(10, 3), **keys)
