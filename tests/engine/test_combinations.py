"""Which ways of allowing for time, groups, spread and blanks go together."""

import itertools

import pytest

import mvlr_engine as mvlr

KEYS = {
    "time": {"autoregressive": True},
    "groups": {"cluster_by": "site"},
    "impute": {"missing": "impute"},
    **{name: {"standard_errors": name} for name in ("HC3", "bootstrap", "HAC")},
}
REASONS = {
    ("time", "groups"): "in time order or as grouped, not both",
    ("time", "impute"): "Imputing ignores time order",
    ("time", "bootstrap"): "Autoregressive errors go with .* not with bootstrap",
    ("time", "HAC"): "Autoregressive errors go with .* not with HAC",
    ("groups", "HC3"): "Grouping allows for unequal spread .* no HC3",
    ("groups", "HAC"): "Grouping allows for .* time within each group, .* no HAC",
    ("impute", "bootstrap"): "Imputed values go with .* not with bootstrap",
    ("impute", "HAC"): "Imputed values go with .* not with HAC",
}


def keys_of(names):
    return {key: value for name in names for key, value in KEYS[name].items()}


@pytest.mark.parametrize("pair", REASONS, ids=" and ".join)
def test_an_unsupported_pair_is_refused_with_its_reason(pair):
    with pytest.raises(mvlr.Refusal, match=REASONS[pair]):
        mvlr.Model.from_json({"responses": ["y"], "terms": ["x"], **keys_of(pair)})


def test_only_the_documented_combinations_are_supported():
    every = [names for size in (2, 3, 4) for names in itertools.combinations(KEYS, size)]
    possible = [names for names in every if len(keys_of(names)) == len(names)]
    supported = {names for names in possible if mvlr.Model(["y"], ["x"]).supports(**keys_of(names))}
    assert supported == {("time", "HC3"), ("groups", "bootstrap"), ("groups", "impute"), ("impute", "HC3")}
