"""The report card on rows that are lost to blanks."""

import numpy as np

from mvlr_engine.diagnostics.card import Verdict
from tests.engine.diagnostics.samples import RESPONSES, analysed, applied, check, labels, sound_frame

FRAME = sound_frame(300)
ROWS = np.arange(300)


def without_responses(rows):
    return FRAME.assign(**{name: FRAME[name].mask(rows) for name in RESPONSES})


def test_drop_out_that_depends_on_a_response_is_a_problem_which_imputing_cures():
    analysis = analysed(FRAME.assign(c=FRAME.c.mask(FRAME.a.rank() > 210)))
    found = check(analysis, "missing_data")
    assert found.verdict is Verdict.PROBLEM and found.invalidates
    assert "90 rows (30%) are lost to blanks, and they differ from the rest in a" in found.message
    assert [remedy.label for remedy in analysis.headline().remedies] == ["Impute the missing values"]
    after = check(applied(analysis, found.remedies[0]), "missing_data")
    assert after.verdict is Verdict.OK and "90 missing values imputed" in after.message


def test_loss_that_depends_on_a_predictor_leaves_the_finding_as_it_is():
    analysis = analysed(FRAME.assign(c=FRAME.c.mask(FRAME.x.rank() > 210)))
    found = check(analysis, "missing_data")
    assert found.verdict is Verdict.CAUTION and not found.concern
    assert "differ from the rest in x, which the model allows for" in found.message
    assert labels(found) == ["Impute the missing values"] and not analysis.headline().remedies


def test_a_few_rows_lost_by_chance_pass():
    found = check(analysed(FRAME.assign(z=FRAME.z.mask(ROWS % 50 == 7))), "missing_data")
    assert found.verdict is Verdict.OK and "6 rows (2%) are lost" in found.message


def test_rows_at_the_end_that_await_prediction_are_not_lost():
    found = check(analysed(without_responses(ROWS >= 240)), "missing_data")
    assert (found.verdict, found.message) == (Verdict.OK, "No row is lost to blanks.")


def test_rows_with_no_response_among_the_others_are_lost_and_cannot_be_imputed():
    found = check(analysed(without_responses(ROWS % 5 == 2)), "missing_data")
    assert found.verdict is Verdict.CAUTION and "60 rows (20%) are lost" in found.message and not found.remedies
