"""Each method for dependent, uneven or incomplete rows, beside the program that a user would otherwise turn to."""

import tracemalloc
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.signal import lfilter

import mvlr_engine as mvlr
from mvlr_engine.fitting.estimators.multiple_imputation import IMPUTATIONS
from mvlr_engine.inference.errors.bootstrap import RESAMPLES
from tests.benchmarks import peer
from tests.benchmarks.common import compare, in_turn, names, numeric_frame, run
from tests.benchmarks.in_memory import our_tables
from tests.engine.spectra import spectra

TESTED = ("coefficients", "joint_tests")


def _model(frame, **keys):
    return mvlr.Model(list(frame.filter(regex="^y")), list(frame.filter(regex="^x")), **keys)


def _ours(frame, ids=TESTED, **keys):
    """The work to time, once its libraries are loaded."""
    work = partial(our_tables, frame, _model(frame, **keys), ids)
    work()
    return work


def _beside_r(folder, frame, ours, *arguments):
    """Our seconds and R's, neither of which counts reading the data or loading libraries."""
    frame.to_csv(path := folder / "method.csv", index=False)
    (before,) = in_turn(ours, repeats=3)
    theirs = float(run(["Rscript", Path(__file__).with_name("methods.R"), path, *arguments])[2])
    return min(before, *in_turn(ours, repeats=3)), theirs


def series(rows, predictors, responses):
    frame = numeric_frame(rows, predictors, responses)
    noise = np.random.default_rng(1).standard_normal((responses, rows))
    frame[names("y", responses)] += 3 * lfilter([1], [1, -0.5, -0.2], noise).T
    return frame


def grouped(rows, predictors, responses, groups):
    """Groups of unequal size, whose rows lie anywhere."""
    frame, random = numeric_frame(rows, predictors, responses), np.random.default_rng(1)
    group = random.integers(groups, size=rows)
    frame[names("y", responses)] += random.standard_normal((groups, responses))[group]
    return frame.assign(group=group)


def with_blanks(rows, predictors, responses, share=0.05):
    frame = numeric_frame(rows, predictors, responses)
    return frame.mask(np.random.default_rng(1).random(frame.shape) < share)


def autoregressive(folder):
    """The peer is told an order, where we choose each response's, and it tests one response at a time."""
    frame = series(200_000, 12, 6)

    def theirs():
        x, y = peer.arrays(frame)
        for each in y.T:
            found = sm.GLSAR(each, x, rho=2).iterative_fit()
            found.pvalues, found.conf_int(), found.f_pvalue

    times = in_turn(_ours(frame, autoregressive=True), theirs, repeats=3)
    compare("Autoregressive errors, joint tests, 200,000 × 12 × 6", *times, "statsmodels' GLSAR", 10)


def clusters(folder):
    """statsmodels neither corrects for leverage nor finds degrees of freedom. clubSandwich does both, as we do."""
    frame = grouped(200_000, 12, 6, 800)

    def theirs():
        x, y = peer.arrays(frame)
        for each in y.T:
            found = sm.OLS(each, x).fit(cov_type="cluster", cov_kwds={"groups": frame.group.to_numpy()}, use_t=True)
            found.pvalues, found.conf_int()

    times = in_turn(_ours(frame, ["coefficients"], cluster_by="group"), theirs)
    compare("Cluster errors, 200,000 × 12 × 6 in 800 groups", *times, "statsmodels", 3)
    frame = grouped(5000, 12, 6, 100)
    times = _beside_r(folder, frame, _ours(frame, ["coefficients"], cluster_by="group"), "clusters")
    compare("Cluster errors, 5,000 × 12 × 6 in 100 groups", *times, "R's clubSandwich", 20)


def imputation(folder):
    """mice draws from normal regressions as we do, which is quicker than its default, and as many times."""
    frame = with_blanks(3000, 20, 5)
    times = _beside_r(folder, frame, _ours(frame, missing="impute"), "imputation", IMPUTATIONS)
    compare("Imputation, pooled tests, 3,000 × 20 × 5 with 5% blank", *times, "R's mice", 10)


def bootstrap(folder):
    """boot refits all the responses at once by R's barest least squares."""
    frame = numeric_frame(1000, 10, 5)
    times = _beside_r(
        folder, frame, _ours(frame, ["coefficients"], standard_errors="bootstrap"), "bootstrap", RESAMPLES
    )
    compare(f"{RESAMPLES:,} bootstrap samples, 1,000 × 10 × 5", *times, "R's boot", 10)


def pls(folder):
    """The peers are told the components. When we choose them, we do so again in every fold, which they do not."""
    frame = spectra(240, 900, 3).rename(columns=lambda name: name.replace("nm", "x"))
    for what, keys, count in (("10 components", {"components": 10}, 10), ("choosing among 20", {}, 20)):
        title, ours = (
            f"PLS in ten folds, 240 × 900 × 3, {what}",
            _ours(frame, ["cross_validation"], method="pls", **keys),
        )
        compare(title, *_beside_r(folder, frame, ours, "pls", count), "R's pls", 2)
        if find_spec("sklearn"):
            compare(title, *in_turn(ours, partial(_scikit_learn, frame, count), repeats=3), "scikit-learn", 3)


def _scikit_learn(frame, count):
    from sklearn.cross_decomposition import PLSRegression
    from sklearn.model_selection import cross_val_predict

    x, y = (frame.filter(regex=start).to_numpy() for start in ("^x", "^y"))
    return PLSRegression(count).fit(x, y), cross_val_predict(PLSRegression(count), x, y, cv=10)


def levels(folder):
    """Ten times the levels are ten times the coefficients, so should take no more than ten times as long."""

    def work(count):
        frame = numeric_frame(100_000, 3, 4)
        frame["x site"] = pd.Categorical(np.random.default_rng(1).choice(names("site ", count), len(frame)))
        return _ours(frame, standard_errors="HC3")

    compare("HC3, 100,000 rows, a factor of 500 levels", *in_turn(work(500), work(50), repeats=2), "50 levels", 0.1)


def scenarios(folder):
    frame = numeric_frame(1000, 10, 5)
    points = frame.filter(regex="^x").to_dict("records")

    def megabytes(count):
        limits = dict.fromkeys(names("y", 5), (-3, 3))
        work = _ours(frame, ["predictions", "scenarios"], predict=points[:count], limits=limits)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1e6

    compare(
        "1,000 scenarios with limits on five responses", megabytes(1000), megabytes(100), "100 scenarios", 0.5, "MB"
    )
