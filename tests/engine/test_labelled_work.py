"""Labelled codes and the order of levels, through edits, projects, exports and the batch command."""

import json
from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest

import mvlr_engine as mvlr
from mvlr_engine.dataset import Kind
from mvlr_engine.preparation.edits import OrderLevels, RenameLevels, SetCell, SetKind
from mvlr_engine.project import open_project, save_project
from mvlr_engine.results.data.describe import describe
from mvlr_engine.results.data.overview import correlations
from mvlr_engine.study import Origin, Study
from mvlr_gui.batch import main
from tests.engine.test_project import FORMAT_1

SIZES = {1: "small", 2: "medium", 3: "large"}
FRAME = pd.DataFrame({"trust": [1, 2, 2, 3, 1, 3, 3, 2, 3], "size": [1, 2, 3] * 3, "secret": range(9)})
MODEL = mvlr.Model(["trust"], ["size"])


@pytest.fixture
def survey(tmp_path):
    labels = {"trust": {1: "Little", 2: "Some", 3: "Much"}, "size": SIZES}
    about = ["Trust in it", "Size of firm", "Private"]
    pyreadstat.write_sav(FRAME, tmp_path / "survey.sav", variable_value_labels=labels, column_labels=about)
    return tmp_path / "survey.sav"


def test_order_and_numbers_outlast_edits_and_saving(survey, tmp_path):
    study = replace(Study.of(Origin(survey)), model=MODEL).edited(
        OrderLevels("size", ("large",)),
        RenameLevels("size", (("small", "tiny"),)),
        SetCell("size", 0, "2"),
        SetCell("size", 1, "4"),
        SetKind("size", Kind.NUMBER),
    )
    save_project(study, tmp_path / "a.mvlr")
    study = open_project(tmp_path / "a.mvlr")
    assert study.prepared()["size"].values[:4].tolist() == [2, 4, 3, 1]
    column = study.edited(SetKind("size", Kind.CATEGORY)).prepared()["size"]
    assert (column.levels, column.description) == (("large", "tiny", "medium", "4"), "Size of firm")
    assert study.on_new_data(study.origin)[0].model.responses == ("trust",)


def test_a_project_keeps_its_order_and_reference_when_the_file_states_another(tmp_path):
    study = open_project(FORMAT_1)
    before = mvlr.analyze(study.prepared(), study.model).fit.design.factors["g"]
    read = study.reading.data
    frame = pd.DataFrame({column.name: [*map(column.text, range(len(read)))] for column in read})
    frame["g"] = pd.Categorical(frame["g"], read["g"].levels[::-1], ordered=True)
    frame.to_parquet(tmp_path / "next.parquet")
    for _ in range(2):
        study = study.on_new_file(tmp_path / "next.parquet")[0]
        after = mvlr.analyze(study.prepared(), study.model).fit.design.factors["g"]
        assert (after.levels, after.reference) == (before.levels, before.reference)


def test_rows_to_predict_may_give_codes_or_labels(survey):
    analysis = mvlr.analyze(mvlr.read(survey), MODEL)
    for sizes in ([3, 1], ["large", "small"]):
        predicted = analysis.predict(mvlr.read(pd.DataFrame({"size": sizes}))).to_frame()
        assert predicted.filter(like="Predicted").iloc[:, -1].tolist() == pytest.approx([8 / 3, 7 / 3])


def test_labelled_responses_are_correlated_and_described(survey):
    data = mvlr.read(survey)
    found = correlations(data, mvlr.Model(["trust", "size"])).to_frame()["size"][0]
    assert found == pytest.approx(FRAME["trust"].corr(FRAME["size"]))
    assert list(describe(data).to_frame()["description"]) == ["Trust in it", "Size of firm", "Private"]


def test_batch_orders_levels_and_exports_descriptions(survey, tmp_path, capsys):
    command = [str(survey), "-y", "trust", "-x", "size", "--out", str(tmp_path / "a.json")]
    assert main([*command, "--levels", "size", "large", "medium"]) == 0
    saved = json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))
    assert [row["estimate"] for row in saved["tables"]["coefficients"]] == pytest.approx([8 / 3, -1, -1 / 3])
    described = [text for heading, text in saved["about"] if heading == "Column"]
    assert described == ["trust: Trust in it; 1 = Little, 2 = Some and 3 = Much", "size: Size of firm"]
    assert "To reverse: --keep labels:size" in capsys.readouterr().err
    assert main([*command, "--keep", "labels:size"]) == 0
    assert len(json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))["tables"]["coefficients"]) == 2
    assert [main([*command, *slip]) for slip in (["--levels", "size", "huge"], ["--codes", "sise"])] == [2, 2]
