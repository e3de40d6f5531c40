"""Several named analyses of one sheet, and their tables side by side."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.multivariate.manova import MANOVA

import mvlr_engine as mvlr
from mvlr_engine import analyses, export
from mvlr_engine.comparison import compare
from mvlr_engine.preparation.edits import ExcludeRows, ExcludeWhere, Rename, SetCell, SetLabel
from mvlr_engine.preparation.reshape import Widen
from mvlr_engine.project import open_project, save_project
from mvlr_engine.study import Origin, Study
from mvlr_gui.batch import main
from tests.engine.test_project import FORMAT_1, contents_of
from tests.rewrites import Rewriter, sheet_with_twins, some_work, work_of
from tests.samples import synthetic

FRAME = synthetic(120)


def study_of(frame=FRAME, responses=("y1", "y2"), terms=("a", "b")):
    return replace(Study.of(Origin(text=frame.to_csv(index=False))), model=mvlr.Model(responses, terms))


def with_copy(study, name, *edits, **keys):
    study = analyses.duplicated(study, name).edited(*edits)
    return replace(study, model=study.model.changed(**keys))


def test_exclusions_are_an_analysis_s_own_and_other_edits_are_shared():
    study = with_copy(study_of(), "Fewer", ExcludeRows(np.array([1, 2])), Rename("a", "dose"), SetCell("y1", 0, "9"))
    assert study.switched_to("Main").model.predictors == ("dose", "b")
    frame = FRAME.assign(y1=np.append(9, FRAME.y1[1:]))
    comparison = compare(with_copy(study, "Robust", standard_errors="HC3"))
    coefficients, fit = (comparison.table(id).to_frame() for id in ("analyses_coefficients", "analyses_fit"))
    sides = [(frame, "nonrobust"), (frame.drop([1, 2]), "nonrobust"), (frame.drop([1, 2]), "HC3")]
    for place, (rows, errors) in enumerate(sides, 1):
        expected = [smf.ols(f"{y} ~ a + b", rows).fit(cov_type=errors) for y in ("y1", "y2")]
        assert_allclose(coefficients[f"estimate_{place}"], np.concatenate([each.params for each in expected]))
        assert_allclose(coefficients[f"std_error_{place}"], np.concatenate([each.bse for each in expected]))
        assert_allclose(fit[f"r2_{place}"], [each.rsquared for each in expected])
        paper = comparison.table("analyses_regression").to_frame().query("coefficient == 'b'")
        assert_allclose(paper[f"std_error_{place}"], [each.bse["b"] for each in expected])
    wilks = MANOVA.from_formula("y1 + y2 ~ a + b", frame.drop([1, 2])).mv_test()["b"]["stat"].iloc[0]
    assert comparison.table("analyses_tests")["f_2"][2] == pytest.approx(wilks["F Value"])
    assert "nested_tests" not in comparison.table_ids()


def test_nested_terms_are_tested_on_the_rows_that_both_can_use_and_only_with_the_same_options():
    frame = FRAME.assign(w=FRAME.w.round().mask(FRAME.index < 5))
    study = with_copy(study_of(frame, ["y1"], ["a"]), "More", terms=["a", "w"], categorical=["w"])
    table = compare(with_copy(study, "Robust", terms=["a", "b", "w"], standard_errors="HC3")).table("nested_tests")
    small, large = (smf.ols(formula, frame[5:]).fit() for formula in ("y1 ~ a", "y1 ~ a + C(w)"))
    assert (list(table["larger"]), list(table["rows"])) == (["More"], [115])
    assert_allclose([table["f"][0], table["p"][0]], large.compare_f_test(small)[:2])
    assert table["aic_change"][0] == pytest.approx(large.aic - small.aic)


@pytest.mark.parametrize("codes", [{"p": "p", "q": "q", "r": "r"}, {"p": 1, "q": 2, "r": 5}])
def test_one_for_each_level_comes_with_the_test_of_the_products(codes):
    frame = FRAME.assign(g=FRAME.g.map(codes).mask(FRAME.index < 3))
    study = analyses.for_each_level(study_of(frame, ["y1"], ["a", "g", "b"]), "g").edited(Rename("g", "site"))
    assert study.names == ["Main", *(f"g: {code}" for code in codes.values())]
    comparison = compare(study)
    expected = smf.ols("y1 ~ a + b", frame[frame.g == codes["q"]]).fit()
    assert_allclose(pd.Series(comparison.table("analyses_coefficients")["estimate_3"]).dropna(), expected.params)
    terms = ["a", "b", "g", ["a", "g"], ["b", "g"]]
    whole = mvlr.analyze(frame, mvlr.Model(["y1"], terms, categorical=["g"], standard_errors="HC3"))
    table = comparison.table("group_differences")
    assert list(table["term"]) == ["(All products)", "a × site", "b × site"]
    assert_allclose(table["p"][1:], whole.table("joint_tests")["p"][-2:])
    assert table.title == "Do the effects differ by site?"
    changed = study.switched_to(study.names[1])
    with pytest.raises(mvlr.Refusal, match="no longer have the same model"):
        compare(replace(changed, model=changed.model.changed(terms=["a"]))).table("group_differences")


@pytest.mark.parametrize(("gap", "least", "most"), [(0, 0, 5), (3, 24, 30)])
def test_levels_are_said_to_differ_by_their_slopes_and_not_by_their_spreads(gap, least, most):
    random, small, found = np.random.default_rng(0), np.arange(100) % 4 == 0, 0
    for x, z, noise in random.normal(size=(30, 3, 100)):
        frame = pd.DataFrame({"x": x, "z": z, "g": small * 1, "y": x * (1 + gap * small) + noise * (1 + 2 * small)})
        study = analyses.for_each_level(study_of(frame, ["y"], ["x", "z"]), "g")
        found += compare(study).table("group_differences")["p"][0] < 0.05
    assert least <= found <= most


def test_no_p_is_bold_where_that_analysis_s_card_invalidates_the_tests():
    random = np.random.default_rng(1)
    x = random.normal(size=200)
    frame = pd.DataFrame({"x": x, "y": 3 * x + random.normal(size=200).cumsum()})
    comparison = compare(with_copy(study_of(frame, ["y"], ["x"]), "In time", autoregressive=True))
    assert comparison.table("analyses")["card"][0].startswith("Do not trust")
    for id in ("analyses_coefficients", "analyses_tests"):
        fields = {each.key: each for each in comparison.table(id).fields}
        assert fields["p_1"].values[-1] < 0.001
        assert (fields["p_1"].bold.any(), fields["p_2"].bold.any()) == (False, True)


def test_an_analysis_with_no_fit_fails_alone():
    comparison = compare(with_copy(study_of(), "Empty", ExcludeRows(np.arange(120))))
    assert "“Empty” has no fit" in comparison.table("analyses").lead


@pytest.mark.parametrize("seed", range(6))
def test_analyses_survive_a_rewritten_sheet_and_saving(tmp_path, seed):
    random = np.random.default_rng(seed)
    sheet = Rewriter(sheet_with_twins(seed), tmp_path / "plant.csv", random)
    steps, model = some_work(random)
    study = analyses.duplicated(Study.of(Origin(sheet.path)).edited(*steps[:4])).edited(*steps[4:])
    study = analyses.for_each_level(replace(study, model=model), "g")
    study = study.switched_to("Main").edited(ExcludeRows(np.array([40])))
    study = replace(study, model=mvlr.Model(["y2"], ["w"]))
    before = work_of(study)
    for _ in range(4):
        sheet.rewrite()
        try:
            study = study.on_new_data(study.origin)[0]
        except mvlr.Refusal:
            continue
        save_project(study, tmp_path / "work.mvlr")
        study = open_project(tmp_path / "work.mvlr")
    sheet.restore()
    assert work_of(study.on_new_data(study.origin)[0]) == before


def test_exclusions_keep_their_place_before_and_after_reshaping():
    long = pd.DataFrame({"who": np.arange(40) // 2, "when": ["pre", "post"] * 20, "y": FRAME.y1[:40]})
    study = with_copy(study_of(long, [], []), "Fewer", ExcludeRows(np.array([0, 1])))
    study = study.edited(Widen("who", ("when",), ("y",)), ExcludeRows(np.array([5])))
    study.check_others()
    assert list(np.flatnonzero(study.prepared().excluded())) == [0, 5]
    assert (len(whole := study.switched_to("Main").prepared()), whole.excluded()) == (20, None)
    apart = with_copy(study_of(long.assign(x=FRAME.a[:40]), ["y"], ["x"]), "Bare", terms=[])
    with pytest.raises(mvlr.Refusal, match=r"“Main”.*uses x"):
        apart.edited(Widen("who", ("when",), ("y",))).check_others()
    twice = with_copy(study_of(pd.concat([long, long[:1]]), [], []), "Once", ExcludeRows(np.array([40])))
    with pytest.raises(mvlr.Refusal, match=r"“Main”.*two rows"):
        twice.edited(Widen("who", ("when",), ("y",))).check_others()


def test_a_shared_copy_and_an_export_hold_what_any_analysis_uses_and_no_more(tmp_path):
    study = study_of(FRAME.assign(who=[f"Secret {row}" for row in range(120)])).edited(SetLabel("who"))
    study = with_copy(study, "Other", ExcludeWhere("who", "is", ("Secret 7",)), responses=["y3"], terms=["w"])
    study = replace(study, view=mvlr.View({"who": "Secret 1"}, {"residual_pair": {"colour": "Secret"}}))
    study = analyses.for_each_level(study, "g")
    save_project(study.without_unused_columns(), tmp_path / "shared.mvlr")
    shared = open_project(tmp_path / "shared.mvlr")
    assert set(shared.reading.data.names) == {"a", "b", "g", "w", "y1", "y2", "y3"}
    assert b"Secret" not in contents_of(tmp_path / "shared.mvlr")
    for id in ("analyses_coefficients", "group_differences"):
        assert compare(shared).table(id).to_frame().equals(compare(study).table(id).to_frame())
    for name in ("all.json", "all.html"):
        export.save_comparison(compare(study), tmp_path / name)
        assert b"Secret" not in (tmp_path / name).read_bytes()


def test_pinned_terms_of_format_1_become_an_analysis_and_keep_their_tables_for_programs():
    study = open_project(FORMAT_1)
    assert (study.names, study.analyses[1].model.terms) == (["Main", "Pinned"], (("a",),))
    old = mvlr.analyze(study.prepared(), study.model).table("comparison_test")
    assert_allclose(compare(study).table("nested_tests")["p"], old["p"])


def test_the_batch_command_runs_any_or_all(tmp_path, capsys):
    path, out = tmp_path / "work.mvlr", tmp_path / "out.json"
    save_project(with_copy(study_of(), "Fewer", ExcludeRows(np.arange(20))), path)

    def tables(*arguments):
        assert main([str(path), *arguments, "--out", str(out)]) == 0
        return json.loads(out.read_bytes())["tables"]

    def intercept(rows):
        return pytest.approx(smf.ols("y1 ~ a + b", rows).fit().params.iloc[0])

    assert tables("--tables", "coefficients")["coefficients"][0]["estimate"] == intercept(FRAME[20:])
    assert "This is “Fewer”" in capsys.readouterr().err
    assert tables("--analysis", "Main", "--tables", "coefficients")["coefficients"][0]["estimate"] == intercept(FRAME)
    assert [row["rows"] for row in tables("--all-analyses")["analyses"]] == [120, 100]
    each = tables("--analysis", "Fewer", "--analysis", "Main", "--tables", "coefficients")
    assert each["coefficients_2"][0]["estimate"] == intercept(FRAME)
    assert main([str(path), "--all-analyses", "--out", str(tmp_path / "all.html")]) == 0
    assert "coefficients of each analysis" in (tmp_path / "all.html").read_text(encoding="utf-8")
    assert main([str(path), "--all-analyses"]) == 0
    assert "Coefficients side by side" in capsys.readouterr().out
    assert main([str(path), "--analysis", "Absent"]) == 2
    assert "The analyses are Main and Fewer" in capsys.readouterr().err


def test_a_level_that_has_gone_does_not_let_the_other_levels_into_its_analysis():
    data = study_of(FRAME[FRAME.g != "p"]).prepared()
    assert ExcludeWhere("g", "is not", ("p",)).apply(data).excluded().all()
