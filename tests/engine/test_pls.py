"""Partial least squares, against NIPALS written out plainly."""

import re
from contextlib import suppress

import numpy as np
import pytest

from mvlr_engine import Model, Table, analyze
from mvlr_engine.comparison import Comparison
from mvlr_engine.formatting import Style
from mvlr_engine.inference.predicting.prediction import predict
from mvlr_engine.preparation.edits import ExcludeRows, prepare
from mvlr_engine.reading import from_frame
from mvlr_engine.support.notes import Refusal
from tests.benchmarks import pls_rates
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


def verdicts(analysis):
    return {check.id: check for check in analysis.checks()}


def said(analysis):
    return " ".join(analysis.headline().sentences)


@pytest.mark.parametrize("keys", [{}, {"components": 4}])
def test_a_thousand_wavelengths_of_noise_predict_nothing(keys):
    frame = spectra(60, 1000, 1, signal=0)
    frame.iloc[:, 1:] = np.random.default_rng(5).normal(size=(60, 1000))
    analysis = analyze(frame, calibration(frame, **keys))
    assert said(analysis).startswith("The model predicts nothing")
    assert "mean nothing" in analysis.table("coefficients").lead


def test_least_squares_offers_it_for_too_many_predictors_or_ones_that_repeat_each_other():
    for frame in (spectra(30, 60), spectra(300, 30)):
        plain = calibration(frame, method="least_squares", standard_errors="HC3")
        (offer,) = analyze(frame, plain).headline().remedies
        assert offer.change(plain) == calibration(frame)
    assert not any(
        "PLS" in each.label for each in analyze(frame, plain.changed(terms=plain.terms[:2])).headline().remedies
    )


@pytest.mark.parametrize("shuffled", [False, True])
def test_replicates_that_flatter_cross_validation_are_found_and_grouped(shuffled):
    frame = pls_rates.replicates(0, shuffled)[: -pls_rates.NEW]
    analysis = analyze(frame, calibration(frame))
    assert "cannot be trusted, because rows with the same sample" in said(analysis)
    cured = analysis.with_model(analysis.headline().remedies[0].change(analysis.model))
    assert verdicts(cured)["independence"].verdict == "ok" and said(cured).startswith("With ")


def test_series_that_only_drift_together_get_no_credit():
    for seed in range(3):
        for in_time in (False, True):
            frame = pls_rates.plant(seed, wander=0.99)[: -pls_rates.NEW]
            assert not said(analyze(frame, calibration(frame, autoregressive=in_time))).startswith("With ")
    frame = pls_rates.plant(0)[: -pls_rates.NEW]
    assert said(analyze(frame, calibration(frame, autoregressive=True))).startswith("With ")


def test_a_wild_cell_a_wrong_reference_value_a_curve_and_a_funnel_are_named():
    frame, random = spectra(150, 40, 1), np.random.default_rng(0)

    def check(id, **columns):
        return verdicts(analyze(frame.assign(**columns), calibration(frame)))[id]

    wild = check("unusual_rows", nm1120=frame.nm1120.mask(frame.index == 7, 999))
    assert "row 8" in wild.message and "nm1120" in wild.message and wild.pressing
    assert "row 8: y1 is high" in check("unusual_rows", y1=frame.y1 + 3 * (frame.index == 7)).message
    assert check("linearity", y1=np.exp(frame.y1 / 2)).remedies[0].label == "Take the log of y1"
    assert "grow" in check("equal_covariance", y1=frame.y1 + np.exp(frame.y1 - 6) * random.normal(size=150)).message


def test_a_strange_band_in_one_spectrum_is_placed():
    frame = spectra(100, 100, 4)
    frame.loc[7, "nm1190":"nm1198"] += 1.5
    assert re.search("row 8.* nm119", verdicts(analyze(frame, calibration(frame)))["unusual_rows"].message)


def awkward():
    frame = spectra(40, 60).assign(g=list("abcd") * 10, w=np.linspace(1, 3, 40), site=np.arange(40) % 13)
    yield frame, {}
    yield frame.assign(nm1104=2.1, y2=7.3), {}
    yield frame.assign(y1=np.random.default_rng(1).normal(size=40))[["y1", "nm1100", "nm1102"]], {}
    yield frame.assign(y2=frame.y1), {"components": 99, "scale": False}
    yield frame[:6], {}
    yield frame.assign(y1=frame.nm1100, y2=frame.nm1102), {"terms": ["nm1100", "nm1102"]}
    yield frame, {"terms": []}
    terms = ["nm1120", "nm1150", "g", ("nm1120", "nm1120"), ("g", "nm1150")]
    yield frame.mask(frame == frame.y1[3]), {"terms": terms, "weights": "w", "cluster_by": "site", "components": 2}
    yield frame, {"autoregressive": True, "order_by": "w", "limits": {"y1": [4, 6]}, "blocks": [30, 30]}


@pytest.mark.parametrize(("frame", "keys"), list(awkward()))
def test_every_result_stands_or_says_why_not_and_none_has_a_test(frame, keys):
    data = prepare(from_frame(frame), [ExcludeRows(np.array([30]))] if len(frame) > 30 else [])
    analysis = analyze(data, calibration(frame, **keys))
    results = [analysis.data_with_fit(), analysis.predict(from_frame(frame))]
    for entry in analysis.entries():
        with suppress(Refusal):
            results.append(analysis.result(entry.id))
    texts = [said(analysis), *analysis.draft(), *map(" ".join, analysis.record()), *analysis.table("checks")["message"]]
    for result in results:
        texts += [result.title, result.lead, *result.footnotes]
        if isinstance(result, Table):
            assert not [each.key for each in result.fields if each.style is Style.P or each.key == "t"], result.id
            texts += [each.label for each in result.shown_fields]
    untrue = r"\bp [<=]|p-value|\*|Std. error|\bCI\b|confidence interval|filtered|\bnan\b|Type I"
    assert [text for text in texts if re.search(untrue, text)] == []


def test_side_by_side_with_least_squares_nothing_is_tested():
    frame = spectra(60, 6)
    ours = analyze(frame, calibration(frame))
    both = Comparison({"PLS": ours, "Plain": ours.with_model(ours.model.changed(method="least_squares"))})
    assert [len(both.table(id)) for id in both.table_ids()] == [2, 2]


@pytest.mark.parametrize(
    ("pattern", "label"),
    [("{} nm", "Wavelength (nm)"), ("{}", "Wavelength, or"), ("{} cm-1", "Wavenumber"), ("A_{}.5", "Wavelength, or")],
)
def test_the_axis_is_at_the_numbers_in_the_names(pattern, label):
    frame, names = spectra(30, 60, 1), [pattern.format(4000 - 4 * i) for i in range(60)]
    analysis = analyze(frame.set_axis(["y1", *names], axis=1), Model(["y1"], names, method="pls"))
    (panel,) = analysis.figure("coefficient_spectrum").body.panels
    assert panel.x.label.startswith(label) and int(panel.layers[1].x[-1]) == 4000
    assert panel.layers[1].y[-1] == analysis.table("coefficients")["estimate"][1]
