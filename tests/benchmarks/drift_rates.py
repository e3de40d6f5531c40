"""How often the card, with time order allowed for, says that a response drifts. The errors wander by themselves."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import mvlr_engine as mvlr
from mvlr_engine.diagnostics.checks.dependence.shared_rhythms import judge_shared_rhythms

RUNS, RUN_IN = 200, 300


def finds_a_drift(random: np.random.Generator, rows: int, persistence: float, drift: float) -> bool:
    """The drift is in standard deviations of the errors, from the first row to the last."""
    shocks = random.normal(size=(3, RUN_IN + rows))
    x, a, b = lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], shocks)[:, RUN_IN:]
    frame = pd.DataFrame({"x": x, "a": x + a + np.linspace(0, drift, rows), "b": b})
    found = judge_shared_rhythms(mvlr.analyze(frame, mvlr.Model(["a", "b"], ["x"], autoregressive=True)).fit)
    return found is not None and "lacks that drift" in found.message


if __name__ == "__main__":
    random = np.random.default_rng(0)
    for rows in (60, 500):
        for case in ((0.6, 0), (0.9, 0), (0.98, 0), (0.6, 2)):
            print(rows, *case, f"{np.mean([finds_a_drift(random, rows, *case) for _ in range(RUNS)]):.1%}", flush=True)
