import errno
import json
import os
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mvlr_engine as mvlr
from mvlr_engine import project
from mvlr_engine.dataset import Kind
from mvlr_engine.preparation import edits
from mvlr_engine.project import is_project, open_project, save_project
from mvlr_engine.reading import ImportSettings
from mvlr_engine.study import Origin, Study
from tests.samples import rows_of, synthetic

FORMAT_1 = Path(__file__).parent / "format-1.mvlr"


def full_study(folder):
    """One of everything that a project holds."""
    frame = synthetic(60).astype({"b": object})
    frame.loc[3, "b"], frame.loc[4, "a"] = "4x", -999
    frame["day"] = np.datetime64("2024-01-01") + np.arange(60).astype("timedelta64[D]")
    (folder / "plant.csv").write_text("A title\n\n" + frame.to_csv(index=False, lineterminator="\n"), encoding="utf-8")
    study = Study.of(Origin(folder / "plant.csv", settings=ImportSettings(missing_codes=("-999",)))).edited(
        edits.Rename("y1", "Größe"),
        edits.RenameLevels("g", (("p", "=P"),)),
        edits.SetCell("y2", 0, "12.5"),
        edits.SetKind("y3", Kind.CATEGORY),
        edits.SetLabel("day"),
        edits.Derive("z", "standardise", "b"),
        edits.ExcludeRows(np.array([10, 11]), "spill"),
        edits.IncludeRows(np.array([11])),
        edits.ExcludeWhere("day", "is between", ("2024-02-01", "2024-02-07"), "shutdown"),
    )
    model = mvlr.Model(
        ["Größe", "y2"],
        ["a", "z", "g", ["a", "g"]],
        reference_levels={"g": "q"},
        weights="w",
        order_by="day",
        sum_of_squares="III",
        confidence=0.9,
        standard_errors="HC3",
        hypotheses=[{"name": "slope", "L": [{"z": 1}], "M": [{"y2": 1}], "C": [[0.5]]}],
        predict=[{"a": 3, "b": 4, "g": "=P"}],
        compare_with=["a"],
        limits={"y2": [None, 14]},
    )
    return replace(study, model=model)


TABLES = (
    "coefficients",
    "multivariate_tests",
    "hypotheses",
    "scenarios",
    "omitted_rows",
    "observations",
    "model_choice",
)


def assert_same_results(first, second, tables=TABLES):
    first, second = (mvlr.analyze(study.prepared(), study.model) for study in (first, second))
    assert first.table_ids() == second.table_ids()
    assert first.notes == second.notes
    for id in tables:
        assert first.table(id).to_frame().equals(second.table(id).to_frame()), id


def test_a_project_reopens_whole_without_its_sheet(tmp_path):
    study = full_study(tmp_path)
    save_project(study, tmp_path / "work.mvlr")
    (tmp_path / "plant.csv").unlink()
    reopened = open_project(tmp_path / "work.mvlr")
    assert (reopened.model, reopened.origin) == (study.model, study.origin)
    assert reopened.reading.data.notes == study.reading.data.notes
    assert reopened.reading.data["b"].unreadable == {3: "4x"}
    assert_same_results(reopened, study)
    assert str(tmp_path).encode() not in zipfile.ZipFile(tmp_path / "work.mvlr").read("project.json")


@pytest.mark.parametrize(
    "keys",
    [
        {"autoregressive": True},
        {"autoregressive": 1},
        {"cluster_by": "weekday", "standard_errors": "bootstrap"},
        {"missing": "impute"},
    ],
    ids=str,
)
def test_a_project_keeps_how_its_rows_depend_and_what_is_done_with_blanks(tmp_path, keys):
    study = full_study(tmp_path).edited(edits.Derive("weekday", "weekday", "day"))
    study = replace(study, model=study.model.changed(**keys))
    save_project(study, tmp_path / "work.mvlr")
    reopened = open_project(tmp_path / "work.mvlr")
    assert reopened.model == study.model
    assert repr({key: getattr(reopened.model, key) for key in keys}) == repr(keys)  # True is not order 1
    assert_same_results(reopened, study, ["coefficients", "joint_tests", "hypothesis_tests", "scenarios"])


def test_a_format_1_project_opens_whole(tmp_path):
    saved, fresh = open_project(FORMAT_1), full_study(tmp_path)
    assert saved.model == fresh.model
    assert list(map(str, saved.edits)) == list(map(str, fresh.edits))
    data = saved.prepared()
    assert [(each.reason, len(each.positions)) for each in data.exclusions] == [
        ("spill", 1),
        ("shutdown (day is between 2024-02-01 and 2024-02-07)", 7),
    ]
    used = ~data.excluded() & ~np.isnan(data["a"].values + data["z"].values)
    a, z, w, y = (data[name].values[used] for name in ("a", "z", "w", "y2"))
    p, r = (np.array(data["g"].levels)[data["g"].values[used]] == level for level in ("=P", "r"))
    x = np.column_stack([np.ones(len(a)), a, z, p, r, a * p, a * r]) * np.sqrt(w)[:, None]
    estimates = rows_of(mvlr.analyze(data, saved.model), "coefficients", response="y2").estimate
    assert_allclose(estimates, np.linalg.lstsq(x, y * np.sqrt(w))[0])


def test_a_format_1_project_is_saved_again_as_format_2_and_loses_nothing(tmp_path):
    save_project(open_project(FORMAT_1), tmp_path / "work.mvlr")
    assert json.loads(zipfile.ZipFile(tmp_path / "work.mvlr").read("project.json"))["format"] == 2
    assert_same_results(open_project(tmp_path / "work.mvlr"), open_project(FORMAT_1))


def contents_of(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_only_the_name_of_the_sheet_travels(tmp_path):
    (tmp_path / "lawsuit").mkdir()
    save_project(full_study(tmp_path / "lawsuit"), tmp_path / "work.mvlr")
    assert b"lawsuit" not in contents_of(tmp_path / "work.mvlr")
    assert open_project(tmp_path / "work.mvlr").origin.path == tmp_path / "plant.csv"


def test_a_copy_to_share_gives_the_same_fit_and_holds_nothing_of_other_columns(tmp_path):
    frame = synthetic(60).assign(patient=[f"Secret {row}" for row in range(60)], phone=["Secret", *range(59)])
    study = Study.of(Origin(text="Secret title\n\n" + frame.to_csv(index=False, sep="\t"))).edited(
        edits.Rename("patient", "who"),
        edits.SetLabel("who"),
        edits.SetCell("who", 1, "Secret name"),
        edits.ExcludeWhere("who", "is", ("Secret 7",), "withdrew"),
        edits.Rename("b", "dose"),
        edits.Derive("z", "log", "dose"),
        edits.SetCell("dose", 2, "3"),
    )
    model = mvlr.Model(["y1", "y2"], ["z", "g"], reference_levels={"who": "Secret 3"}, compare_with=["a"])
    study = replace(study, model=model)
    save_project(study.without_unused_columns(), tmp_path / "shared.mvlr")
    shared = open_project(tmp_path / "shared.mvlr")
    assert shared.reading.data.names == ["a", "b", "g", "y1", "y2"]
    assert b"Secret" not in contents_of(tmp_path / "shared.mvlr")
    assert_allclose(*(mvlr.analyze(each.prepared(), each.model).fit.coefficients for each in (shared, study)))


def test_contents_decide_what_is_a_project(tmp_path):
    (tmp_path / "plant v1.2").write_bytes(FORMAT_1.read_bytes())
    (tmp_path / "cut short").write_bytes(FORMAT_1.read_bytes()[:500])
    synthetic().to_excel(tmp_path / "book.xlsx")
    (tmp_path / "book.xlsx").rename(tmp_path / "book.mvlr")
    synthetic().to_csv(tmp_path / "text.mvlr")
    assert sorted(path.name for path in tmp_path.iterdir() if is_project(path)) == ["cut short", "plant v1.2"]


@pytest.mark.parametrize("rows", [20, pytest.param(200_000, marks=pytest.mark.soak)])
def test_any_amount_of_text_that_saves_opens(tmp_path, monkeypatch, rows):
    """Each row has 2 kB of it. The short run has a lower limit on what is unpacked, and passes that."""
    if rows < 1000:
        monkeypatch.setattr(project, "MOST_UNPACKED_BYTES", 1000)
    text = "y,x,remark\n" + "".join(f"{row % 7},{row % 5},{row} {'ж' * 1000}\n" for row in range(rows))
    (tmp_path / "long.csv").write_text(text, encoding="utf-8")
    study = Study.of(Origin(text=text) if rows < 1000 else Origin(tmp_path / "long.csv"))
    save_project(study.edited(edits.Rename("x", "lone \ud800")), tmp_path / "long.mvlr")
    reopened = open_project(tmp_path / "long.mvlr").prepared()
    assert reopened["remark"].levels == study.reading.data["remark"].levels
    assert "lone \ud800" in reopened


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(project, "MOST_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "odd.mvlr", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", " " * 100_000)
    with pytest.raises(mvlr.Refusal, match="too large"):
        open_project(tmp_path / "odd.mvlr")


def rewritten(tmp_path, change):
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(tmp_path / "odd.mvlr", "w") as new:
        manifest = json.loads(old.read("project.json"))
        change(manifest)
        new.writestr("project.json", json.dumps(manifest))
        new.writestr("data.parquet", old.read("data.parquet"))
    return tmp_path / "odd.mvlr"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda manifest: manifest.update(format=3), "newer version"),
        (lambda manifest: manifest.pop("model"), "damaged"),
        (lambda manifest: manifest["edits"].append({"edit": "eval"}), "damaged"),
        (lambda manifest: manifest["edits"].append({"edit": "ExcludeRows", "positions": [60]}), "does not exist"),
        (lambda manifest: manifest["origin"].update(file="/elsewhere/data.csv"), "absolute path"),
    ],
)
def test_a_newer_or_altered_project_is_refused_with_the_reason(tmp_path, change, reason):
    with pytest.raises(mvlr.Refusal, match=reason):
        open_project(rewritten(tmp_path, change))


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_project_is_refused_or_unharmed(tmp_path, seed):
    random, contents = np.random.default_rng(seed), bytearray(FORMAT_1.read_bytes())
    contents[random.integers(len(contents))] ^= 1 << random.integers(8)
    (tmp_path / "hurt.mvlr").write_bytes(contents[: None if seed % 4 else random.integers(len(contents))])
    try:
        study = open_project(tmp_path / "hurt.mvlr")
    except mvlr.Refusal as refusal:
        assert "damaged" in str(refusal)
    else:
        assert_same_results(study, open_project(FORMAT_1))


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    study, path = open_project(FORMAT_1), tmp_path / "work.mvlr"
    path.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(mvlr.Refusal, match="the disk is full"):
        save_project(study, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]


def test_a_project_never_overwrites_its_sheet(tmp_path):
    study = full_study(tmp_path)
    with pytest.raises(mvlr.Refusal, match="never overwritten"):
        save_project(study, tmp_path / "." / "plant.csv")


SAVE_FOR_EVER = """
import sys
from pathlib import Path
from mvlr_engine.project import open_project, save_project
path = Path(sys.argv[1])
study = open_project(path)
save_project(study, path)
print(flush=True)
for _ in range(5000):
    save_project(study, path)
"""


@pytest.mark.parametrize("seed", range(int(os.environ.get("MVLR_KILLS", "4"))))
def test_killing_a_save_never_loses_the_earlier_file(tmp_path, seed):
    path = tmp_path / "work.mvlr"
    path.write_bytes(FORMAT_1.read_bytes())
    with subprocess.Popen([sys.executable, "-c", SAVE_FOR_EVER, path], stdout=subprocess.PIPE) as saver:
        assert saver.stdout.readline()
        time.sleep(np.random.default_rng(seed).uniform(0, 0.05))
        saver.kill()
    assert_same_results(open_project(path), open_project(FORMAT_1))
