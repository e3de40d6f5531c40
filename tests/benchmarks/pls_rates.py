"""How often partial least squares tells the truth, on synthetic data: python -m tests.benchmarks.pls_rates [runs]."""

import sys
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from mvlr_engine import analyze
from mvlr_engine.diagnostics.checks.new_rows import cross_validated
from mvlr_engine.inference.predicting.limits import chance_within_limits
from mvlr_engine.inference.predicting.prediction import predict
from mvlr_engine.reading import from_frame
from mvlr_engine.results.pls.words import nothing_to_read
from tests.engine.spectra import calibration, spectra

NEW = 200


def named(x, y):
    return pd.DataFrame(y).add_prefix("y").join(pd.DataFrame(x).add_prefix("nm"))


def noise(rows, width, responses):
    def draw(seed):
        random = np.random.default_rng(seed)
        return named(random.normal(size=(rows + NEW, width)), random.normal(size=(rows + NEW, responses)))

    return draw


def mixtures(rows, width, responses, **keys):
    return lambda seed: spectra(rows + NEW, width, responses, seed, **keys)


def sorted_by_response(seed):
    frame = spectra(60 + NEW, 100, 1, seed, noise=0.7)
    return pd.concat([frame[:60].sort_values("y1"), frame[60:]], ignore_index=True)


def replicates(seed, shuffled=False):
    """Three scans of each of 25 samples, which share its reference value. Each new row is a new sample."""
    random, samples = np.random.default_rng(seed), spectra(25 + NEW, 200, 1, seed, noise=0.3)
    scans = np.repeat(np.arange(25), 3)
    frame = samples.iloc[np.r_[random.permutation(scans) if shuffled else scans, 25 : 25 + NEW]]
    frame = frame.assign(sample=[f"s{i}" for i in frame.index]).reset_index(drop=True)
    wavelengths = frame.filter(regex="^nm").columns
    frame[wavelengths] += 0.01 * random.normal(size=(len(frame), 200))
    return frame


def plant(seed, wander=0.0):
    """35 tags that follow four slow causes. With `wander`, the response has nothing to do with them."""
    random, rows = np.random.default_rng(seed), 300 + NEW
    series = random.normal(size=(rows, 40))
    for row in range(1, rows):
        series[row] += (wander or 0.8) * series[row - 1]
    x = series[:, :4] @ random.normal(size=(4, 35)) + 0.5 * series[:, 4:39]
    return named(x, series[:, 39:] + (0 if wander else 2 * series[:, :1]))


def weighted(seed):
    random, frame = np.random.default_rng(seed), spectra(80 + NEW, 100, 2, seed, noise=0)
    weights = random.choice([1.0, 9.0], len(frame))
    frame[["y1", "y2"]] += random.normal(size=(len(frame), 2)) / np.sqrt(weights)[:, None]
    return frame.assign(w=weights)


SCENARIOS = {
    "80 x 100 x 2": (mixtures(80, 100, 2), {}),
    "25 x 300 x 1": (mixtures(25, 300, 1), {}),
    "60 x 100 x 3, weak": (mixtures(60, 100, 3, noise=1.0), {}),
    "500 x 10 x 3": (mixtures(500, 10, 3), {}),
    "sorted by the response": (sorted_by_response, {}),
    "weighted": (weighted, {"weights": "w"}),
    "noise, 80 x 1000 x 1": (noise(80, 1000, 1), {}),
    "noise, 30 x 1000 x 3": (noise(30, 1000, 3), {}),
    "noise, 5 components set": (noise(80, 1000, 1), {"components": 5}),
    "replicates, undeclared": (replicates, {}),
    "replicates, shuffled": (lambda seed: replicates(seed, True), {}),
    "replicates, grouped": (replicates, {"cluster_by": "sample"}),
    "plant, undeclared": (plant, {}),
    "plant, in time order": (plant, {"autoregressive": True}),
    "unrelated drifts, undeclared": (lambda seed: plant(seed, 0.99), {}),
    "unrelated drifts, in time order": (lambda seed: plant(seed, 0.99), {"autoregressive": True}),
}


def one_run(frame, keys):
    """The limits are a standard deviation on either side of each mean."""
    old, new = frame[:-NEW], frame[-NEW:]
    analysis = analyze(old, calibration(old, **keys))
    observed, rows = new[list(analysis.model.responses)].to_numpy(), from_frame(new)
    centre, spread = observed.mean(axis=0), old[list(analysis.model.responses)].std().to_numpy()
    limits = dict(zip(analysis.model.responses, zip(centre - spread, centre + spread, strict=True), strict=True))
    fit = analysis.with_model(analysis.model.changed(limits=limits)).fit
    found, weights = predict(fit, rows), new.get("w")
    (low, high), (all_low, all_high) = found.interval(True), found.interval(True, fit.m)
    actual = np.sqrt(np.average((observed - found.values) ** 2, axis=0, weights=weights))
    chance, within = chance_within_limits(found, list(range(fit.m)), 256), (abs(observed - centre) < spread).all(axis=1)
    figures = {
        "components": fit.rank - 1,
        "covered": ((low < observed) & (observed < high)).mean(),
        "jointly": ((all_low < observed) & (observed < all_high)).all(axis=1).mean(),
        "stated/true error": np.mean(cross_validated(fit).error / actual),
        "chance - true": chance.mean() - within.mean(),
        "extrapolated": found.extrapolated.mean(),
        "says nothing": bool(nothing_to_read(fit)),
    }
    return figures, [f"{each.id} {each.verdict}" for each in analysis.checks() if each.concern]


def main(runs, only=""):
    for name, (draw, keys) in SCENARIOS.items():
        if only in name:
            totals, alarms = defaultdict(float), Counter()
            for figures, raised in (one_run(draw(seed), keys) for seed in range(runs)):
                alarms.update(raised)
                for key, value in figures.items():
                    totals[key] += value / runs
            print(f"{name}\n ", ", ".join(f"{key} {value:.3f}" for key, value in totals.items()))
            print(
                "  alarms:", ", ".join(f"{key} {count / runs:.0%}" for key, count in sorted(alarms.items())), flush=True
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100, *sys.argv[2:])
