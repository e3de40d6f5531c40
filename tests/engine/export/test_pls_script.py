"""R runs the script for partial least squares, and must agree with the engine."""

import subprocess

import pandas as pd
import pytest

from mvlr_engine import Model, analyze, export
from tests.engine.export.test_r_script import needs_r

TERMS = ["x", "z", "g", ["x", "z"], ["x", "g"]]


@needs_r
@pytest.mark.parametrize(
    "model",
    [
        Model(["profit", "sales", "waste"], TERMS, method="pls", components=3, weights="w", order_by="day", folds=4),
        Model(["sales"], ["x", "twice x", "z", "h"], method="pls", scale=False),
    ],
)
def test_r_finds_the_same_coefficients_and_curve(data, model, tmp_path):
    analysis, keys = analyze(data, model), {"coefficients": "estimate", "cross_validation": "rmse"}
    export.save_analysis(analysis, tmp_path / "pls.R")
    with (tmp_path / "pls.R").open("a") as file:
        file.writelines(f"write.csv({id}, '{id}')\n" for id in keys)
    subprocess.run(["Rscript", "--default-packages=stats,utils", "pls.R"], cwd=tmp_path, check=True)
    for id, key in keys.items():
        assert pd.read_csv(tmp_path / id)[key].to_numpy() == pytest.approx(analysis.table(id)[key], rel=1e-6)
