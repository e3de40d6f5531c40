"""Contrasts as the data change, and whether the follow-ups' intervals and tests hold on data of known truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mvlr_engine import Model, Refusal, analyze
from mvlr_engine.model import Contrast
from mvlr_engine.preparation.edits import Rename, RenameLevels
from mvlr_engine.preparation.follow import after
from tests.samples import analyse, synthetic

MANY = [f"y{j}" for j in range(400)]  # each response is one more simulated study


def studies(means, seed=0, **columns):
    noise = np.random.default_rng(seed).normal(size=(len(means), len(MANY)))
    return pd.DataFrame(np.asarray(means)[:, None] + noise, columns=MANY).assign(**columns)


def test_a_trend_over_doses_is_spaced_by_the_doses():
    dose = np.repeat([0, 1, 2, 10], 5)
    frame = pd.DataFrame({"dose": dose, "y": 3 + 2 * dose + np.tile([-2, -1, 0, 1, 2], 4)})
    model = Model(["y"], ["dose"], categorical=["dose"], contrasts=[{"factor": "dose"}])
    assert analyze(frame, model).table("contrasts")["estimate"] == pytest.approx([2, 0, 0], abs=1e-12)


def test_a_contrast_follows_renames_and_is_saved():
    model = Model(["y1"], ["g"], contrasts=[Contrast("g", ("p", "q"), ("r",))])
    model = after(after(model, RenameLevels("g", (("p", "pq"), ("q", "pq")))), Rename("g", "arm"))
    assert model.contrasts == (Contrast("arm", ("pq",), ("r",)),)
    assert Model.from_json(model.to_json()) == model


@pytest.mark.parametrize(
    ("sides", "reason"),
    [((("p",), ("z",)), "no g of “z”"), ((("p",), ("p", "q")), "none for both"), ((("p",), ()), "each side")],
)
def test_a_contrast_that_cannot_be_tested_says_why_and_leaves_the_others(sides, reason):
    bad, good = Contrast("g", *sides), Contrast("g", ("p",), ("q",))
    table = analyse(synthetic(40, 1), ["g"], contrasts=[bad, good]).table("contrasts")
    assert reason in table.lead
    assert set(table["contrast"]) == {good.name}
    with pytest.raises(Refusal, match=reason):
        analyse(synthetic(40, 1), ["g"], contrasts=[bad]).table("contrasts")


@pytest.mark.parametrize(("rows", "d"), [(20, 0.8), (60, 0.3), (200, 3.0)])
def test_the_intervals_of_the_effect_sizes_hold_the_truth(rows, d):
    group = np.arange(rows) % 2
    analysis = analyze(studies(-d * group, g=np.array(["a", "b"])[group]), Model(MANY, ["g"]))
    for id, truth in (("cohens_d", d), ("partial_eta2", d * d / (d * d + 4))):
        table = analysis.table(id)
        assert 0.92 <= np.mean((table["ci_low"] <= truth) & (truth <= table["ci_high"])) <= 0.99, id


def test_levenes_test_is_scipys_on_the_cells():
    frame = synthetic(90, 3)
    table = analyse(frame, ["g", "h", ["g", "h"]]).table("spread_tests").to_frame().query("test == 'levene'")
    for line in table.itertuples():
        expected = stats.levene(*(cell for _, cell in frame.groupby(["g", "h"])[line.response]))
        assert (line.statistic, line.p) == pytest.approx(tuple(expected))
    assert len(table) == 3


def test_box_m_and_levene_beside_covariates_raise_false_alarms_no_more_than_they_should():
    random, alarms = np.random.default_rng(0), []
    for _ in range(150):
        frame = pd.DataFrame(random.normal(size=(45, 5)), columns=["a", "b", "c", "y1", "y2"])
        frame = frame.assign(g=np.repeat(list("pqr"), [10, 15, 20]), y1=frame.y1 + 3 * frame.a)
        table = analyze(frame, Model(["y1", "y2"], ["g", "a", "b", "c"])).table("spread_tests").to_frame()
        alarms.append(table.groupby("test").p.first()[["box_m", "levene"]] < 0.05)
    assert np.mean(alarms, axis=0).max() <= 0.08


def test_a_difference_that_rests_on_a_small_group_spreading_like_the_rest_is_not_passed():
    wide, narrow = [-1.5, 0.5, 2.0, 3.5, 5.5], [-1.5, -1, -0.5, 0, 0, 0.5, 1, 1.5]
    frame = pd.DataFrame({"y": [*wide, *narrow, *narrow], "g": np.repeat(list("abc"), [5, 8, 8])})
    analysis = analyze(frame.sample(frac=1, random_state=1), Model(["y"], ["g"]))
    assert stats.ttest_ind(wide, narrow, equal_var=False).pvalue > 0.05 > analysis.table("coefficients")["p"][1]
    assert [remedy.label for remedy in analysis.headline().remedies] == ["Allow for unequal spread"]
