"""Small synthetic datasets, and shortcuts to their report cards."""

import numpy as np
import pandas as pd

import mvlr_engine as mvlr
from mvlr_engine.analysis import Analysis
from mvlr_engine.diagnostics.card import Check
from mvlr_engine.preparation.edits import prepare
from mvlr_engine.preparation.remedy import Remedy

RESPONSES = ["a", "b", "c"]


def sound_frame(n: int = 200, seed: int = 1) -> pd.DataFrame:
    """Responses a, b and c, linear in x and z with correlated normal errors, and columns for other roles."""
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, n))
    errors = random.normal(size=(3, n)) + random.normal(size=n)
    columns = dict(zip(RESPONSES, np.array([1 + x, x - z, 3 + 2 * z]) + errors, strict=True))
    extras = {"w": random.uniform(0.5, 2, n), "t": random.permutation(n) * 1.0, "g": random.choice(list("pqr"), n)}
    return pd.DataFrame({"x": x, "z": z, **columns, **extras})


def analysed(frame: pd.DataFrame, terms=("x", "z"), responses=RESPONSES, **options) -> Analysis:
    return mvlr.analyze(frame, mvlr.Model(responses, terms, **options))


def check(analysis: Analysis, id: str) -> Check:
    return next(each for each in analysis.checks() if each.id == id)


def labels(found: Check) -> list[str]:
    return [remedy.label for remedy in found.remedies]


def applied(analysis: Analysis, remedy: Remedy) -> Analysis:
    return mvlr.analyze(prepare(analysis.data, remedy.edits), remedy.change(analysis.model))
