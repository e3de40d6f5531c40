"""R runs each script, and must agree with the engine."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from mvlr_engine import Model, analyze, export

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

Y = ["profit", "sales", "waste"]
CROSSED = ["x", "g", "h", ["g", "h"], ["x", "g"], ["x", "x"]]
MODELS = {
    "type I": Model(Y, CROSSED, sum_of_squares="I"),
    "type II, weighted": Model(Y, CROSSED, weights="w", reference_levels={"g": "c"}, confidence=0.9),
    "type III": Model(Y, CROSSED, sum_of_squares="III", reference_levels={"g": "b"}),
    "no intercept": Model(Y, ["x", "g", "h"], intercept=False, sum_of_squares="III"),
    "product first": Model(Y, [["x", "g"], ["z", "h"], "x"], sum_of_squares="I"),
    "aliased": Model(Y, ["x", "twice x", "z", "day"]),
    "one response": Model(["sales"], ["x", "g"], standard_errors="HC3"),
    "means only": Model(Y, []),
    "dependent responses": Model(["x", "twice x"], ["z"]),
    "HC3": Model(Y, ["x", "twice x", "z", "g"], standard_errors="HC3", weights="w"),
    "HAC": Model(Y, ["x", "g", ["x", "g"]], standard_errors="HAC", weights="w", order_by="day"),
}
COMPARED = {
    "coefficients": ["estimate", "std_error", "t", "p", "ci_low", "ci_high"],
    "multivariate_tests": ["value", "f", "df1", "df2", "p"],
    "robust_tests": ["chi2", "f", "df1", "df2", "p"],
}


def assert_r_agrees(analysis, folder):
    script = folder / "my model.R"
    export.save_analysis(analysis, script)
    ids = [id for id in COMPARED if id in analysis.table_ids()]
    with script.open("a") as file:
        file.writelines(
            f"write.csv({id}[-(1:{2 - id.startswith('r')})], {json.dumps(str(folder / id))})\n" for id in ids
        )
    run = subprocess.run(["Rscript", "--default-packages=stats,utils", script], capture_output=True, errors="replace")
    if "no package called" in run.stderr:
        pytest.skip("R's sandwich package is not installed")
    assert (run.returncode, run.stderr) == (0, "")
    for id in ids:
        theirs = pd.read_csv(folder / id, encoding_errors="replace")
        for key in COMPARED[id]:
            np.testing.assert_allclose(theirs[key], analysis.table(id)[key], rtol=1e-7, err_msg=f"{id}: {key}")


@pytest.mark.parametrize("name", MODELS)
def test_r_reproduces_the_coefficients_and_joint_tests(data, name, tmp_path):
    assert_r_agrees(analyze(data, MODELS[name]), tmp_path)


def test_no_name_becomes_code(awkward, tmp_path):
    assert_r_agrees(awkward, tmp_path)
