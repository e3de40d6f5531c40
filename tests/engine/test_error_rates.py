"""A short run of the error-rate benchmark, which catches a method that has stopped holding altogether."""

import pytest
from scipy import stats

from tests.benchmarks.error_rates import rates
from tests.benchmarks.scenarios import SCENARIOS

RUNS = 60
MOST_FALSE = stats.binom.isf(0.001, RUNS, 0.05) / RUNS
NAMES = [
    "Time: a factor in runs of 10",
    "Time and HC3: the spread falls threefold",
    "HC3: groups of 12 to 60, 10 responses",
    "Bootstrap: 20 groups, skewed",
    "Groups: 12 of 10 rows, sorted, 3 arms",
    "Imputed: drop-out, 80 rows",
]


@pytest.mark.soak
@pytest.mark.parametrize("name", NAMES)
def test_a_cure_holds_its_level_and_the_card_leads_to_it(name):
    (scenario,) = (each for each in SCENARIOS if each.name == name)
    found = rates(scenario, RUNS)
    assert found.filter(["Term", "Pairs", "Led by the card"]).max() <= MOST_FALSE, found
    assert found.filter(["Interval", "New row"]).min() >= 1 - MOST_FALSE, found
    assert found["Right cure"] >= 0.8, found
