"""The Python API, on data that are already in memory."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import mvlr_engine as mvlr
from tests.benchmarks import peer
from tests.benchmarks.common import CORE, compare, in_turn, names, numeric_file, numeric_frame, report, run

R_PEER = ["Rscript", Path(__file__).with_name("peer.R")]


def our_tables(frame, model, ids=CORE):
    analysis = mvlr.analyze(frame, model)
    return [analysis.table(id) for id in ids or analysis.table_ids()]


def _core(rows, predictors, responses, target, repeats):
    frame, model = numeric_frame(rows, predictors, responses), mvlr.Model(names("y", responses), names("x", predictors))
    our_tables(frame, model)
    times = in_turn(partial(our_tables, frame, model), partial(peer.core, *peer.arrays(frame)), repeats=repeats)
    compare(f"Core, {rows:,} × {predictors} × {responses}", *times, "statsmodels", target)


def small(folder):
    _core(200, 5, 3, target=10, repeats=200)


def tall(folder):
    _core(1_000_000, 20, 10, target=15, repeats=5)


def wide(folder):
    _core(20_000, 300, 100, target=25, repeats=7)
    xy = np.random.default_rng(0).standard_normal((401, 20_000))
    report("The cross-products of 20,000 × 401 alone, in one BLAS call", *in_turn(partial(np.dot, xy, xy.T)))


def factors(folder, rows=500_000):
    random, frame = np.random.default_rng(1), numeric_frame(rows, 3, 4)
    frame["site"] = random.choice(names("site ", 50), rows)
    frame["shift"] = random.choice(names("shift ", 8), rows)
    frame = frame.mask(random.random(frame.shape) < 0.02)
    model = mvlr.Model(names("y", 4), [*names("x", 3), "site", "shift", ["shift", "x1"]])

    def theirs():
        used = frame.dropna()
        x, y = peer.arrays(used)
        site, shift = (pd.get_dummies(used[name], drop_first=True).to_numpy(float) for name in ("site", "shift"))
        terms = [[1], [2], [3], slice(4, 53), slice(53, 60), slice(60, 67)]
        peer.core(np.hstack([x, site, shift, shift * x[:, 1:2]]), y, terms)

    times = in_turn(partial(our_tables, frame, model), theirs, repeats=3)
    compare("Core, 500,000 rows with factors, an interaction and blanks", *times, "statsmodels", 5)


def everything(folder):
    if not shutil.which("Rscript"):
        print("  Skipped: R is not installed.")
        return
    path = numeric_file(folder, 1_000_000, ".csv")
    frame, model = pd.read_csv(path), mvlr.Model(names("y", 10), names("x", 20))
    (ours,) = in_turn(partial(our_tables, frame, model, None), repeats=4)
    theirs = min(float(run([*R_PEER, path, "everything"])[2]) for _ in range(2))
    compare("Every table and check, 1,000,000 × 20 × 10", ours, theirs, "R", 10)
