"""Each block of terms, against the textbook's fit of the model that ends with it."""

import itertools
import random

import numpy as np
import pytest

import mvlr_engine as mvlr
from mvlr_engine.inference.blocks import block_fits
from mvlr_engine.model.arrangement import block_numbers
from mvlr_engine.preparation.follow import with_predictors, without_terms
from mvlr_engine.preparation.revisions.roles import Roles
from tests.engine.expected.cases import CHOSEN_ERRORS
from tests.engine.expected.compare import assert_table, covers
from tests.engine.expected.pooled import Pooled
from tests.engine.expected.test_chosen_errors import by_response, share
from tests.engine.expected.textbook import Claim
from tests.samples import analyse, synthetic

SIZES = [1, 2, 2]


def books(case):
    """Each with the claim that its last block adds nothing, and its R²."""
    before = 1
    for end in itertools.accumulate(SIZES):
        copies = [each.refit(terms=case.terms[:end]) for each in getattr(case.book, "copies", [case.book])]
        book = Pooled(copies) if len(copies) > 1 else copies[0]
        errors, totals = (sum(np.diag(getattr(each, key)) for each in copies) for key in ("sscp", "total"))
        yield book, Claim(np.eye(book.k)[before:], np.eye(book.m)), 1 - errors / totals
        before = book.k


@covers("blocks", "block_tests", cases=["classical", "HC3, weighted", "groups", "imputed"])
def test_each_block_is_tested_in_the_model_that_ends_with_it(case):
    analysis = case.analysis.with_model(case.analysis.model.changed(blocks=SIZES))
    rows, joint, earlier = [], [], 0
    for block, (book, claim, r2) in enumerate(books(case), 1):
        tests = by_response(book, claim).rename(columns={"f": "f_change"}).drop(columns="wilks")
        rows += tests.assign(response=book.responses, block=block, r2=r2, r2_change=r2 - earlier).to_dict("records")
        joint.append({"block": block} | book.test(claim))
        earlier = r2
    assert_table(analysis.table("blocks"), rows, share=share(case, joint=True))
    assert_table(analysis.table("block_tests"), joint, share=share(case, joint=True))


def test_in_time_order_each_block_has_its_own_process_and_no_change_in_r2():
    case = CHOSEN_ERRORS["order 2"]
    table = case.changed(blocks=[1, 4]).table("blocks").to_frame()
    alone = mvlr.analyze(case.frame, case.analysis.model.changed(terms=["a"], hypotheses=()))
    np.testing.assert_allclose(table.query("block == 1").p, alone.table("univariate_tests")["p"])
    assert table.r2_change.isna().all()


def test_every_block_is_fitted_to_the_rows_of_the_whole_model():
    frame = synthetic(40)
    fits = block_fits(analyse(frame.assign(b=frame.b.mask(frame.index < 7)), ["a", "b"], blocks=[1, 1]).fit)
    assert [(each.n, each.model.predictors) for each in fits] == [(33, ("a",)), (33, ("a", "b"))]


def test_a_product_in_an_earlier_block_than_its_part_is_refused():
    with pytest.raises(mvlr.Refusal, match="a × g is in an earlier block than a"):
        analyse(synthetic(), ["g", ["a", "g"], "a"], blocks=[2, 1]).table("blocks")


@pytest.mark.parametrize("sizes", [[1], [2, 0], [3, -1], [1.5, 0.5], ["1", "1"], 2])
def test_sizes_that_do_not_share_out_the_terms_are_refused(sizes):
    with pytest.raises(mvlr.Refusal):
        mvlr.Model.from_json({"responses": ["y"], "terms": ["a", "b"], "blocks": sizes})


@pytest.mark.parametrize("seed", range(20))
def test_terms_stay_together_through_any_changes(seed):
    def together(model):
        numbers = dict(zip(model.terms, block_numbers(model.blocks or [len(model.terms)]), strict=True))
        return {(a, b): numbers[a] == numbers[b] for a, b in itertools.combinations(numbers, 2)}

    dice, model = random.Random(seed), mvlr.Model(["y"], [*"abcde", ["a", "b"], ["c", "c"]], blocks=[2, 1, 2, 2])
    for new in "pqr":
        renamed = model.with_columns({dice.choice(model.predictors): new.upper()})
        assert renamed.blocks == model.blocks
        model = with_predictors(without_terms(renamed, dice.sample(renamed.terms, 2)), [new])
        before, after = together(renamed), together(model)
        assert all(before[pair] == after[pair] for pair in before.keys() & after.keys())


def test_a_column_that_comes_back_rejoins_its_block():
    wanted = mvlr.Model(["y"], ["a", "b", "c"], blocks=[1, 1, 1])
    allowed = wanted.with_columns({"b": None})
    assert allowed.blocks == (1, 1)
    assert Roles(wanted, allowed).rejoined(allowed.changed(confidence=0.9)).blocks == (1, 1, 1)
