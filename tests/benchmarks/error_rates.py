"""How often a test finds what is not there, and how often an interval holds the truth, on synthetic data.

    python -m tests.benchmarks.error_rates [--runs 1000] [start of a scenario's name …]

Prints a Markdown table, and exits with status 1 if a method does not hold where it should.
"""

import argparse
import sys
import zlib
from functools import partial
from multiprocessing import Pool

import numpy as np
import pandas as pd

import mvlr_engine as mvlr
from mvlr_engine.preparation.edits import prepare
from tests.benchmarks.scenarios import SCENARIOS

COLUMNS = ("Uncured", "Unwarned", "Right cure", "Led by the card", "Term", "Pairs", "Interval", "New row", "Blocked")
MOST_CLICKS = 4
MOST_FALSE, LEAST_COVERAGE = 0.1, 0.91


def _analysis(data, keys):
    names = {"responses": [name for name in data if name[0] == "y"], "terms": [name for name in data if name[0] == "x"]}
    return mvlr.analyze(data, mvlr.Model(**names | keys))


def _finds(analysis):
    """A test that is withheld finds nothing."""
    return analysis.table("joint_tests")["p"][1] <= 0.05


def led_by_the_card(analysis):
    """Click the button beside the headline until there is none."""
    for _ in range(MOST_CLICKS):
        for remedy in analysis.headline().remedies[:1]:
            if remedy.rows is None:
                analysis = mvlr.analyze(prepare(analysis.data, remedy.edits), remedy.change(analysis.model))
    return analysis


def one_run(scenario, random):
    """The last row's responses are held back, to be predicted."""
    data = scenario.make(random)
    held_back = data.y1.iloc[-1]
    data.loc[data.index[-1], [name for name in data if name[0] == "y"]] = np.nan
    uncured, cured = _analysis(data, scenario.given), _analysis(data, scenario.given | scenario.keys)
    warning = uncured.warning()
    seen = {"Uncured": _finds(uncured), "Term": _finds(cured), "Blocked": bool(cured.warning().sentences)}
    seen["Unwarned"] = seen["Uncured"] and not any(check.concern for check in uncured.checks())
    led = led_by_the_card(uncured)
    seen["Led by the card"] = not led.warning().sentences and _finds(led)
    if scenario.cure and warning.remedies:
        seen["Right cure"] = warning.remedies[0].label.startswith(scenario.cure)
    rows = cured.table("coefficients").to_frame()
    rows = rows[rows.coefficient.str.fullmatch(r"x1(\[.*\])?")]
    seen["Interval"] = np.mean((rows.ci_low <= 0) & (rows.ci_high >= 0))
    if data.x1.dtype != float:
        pairs = cured.table("pairwise").to_frame()
        seen["Pairs"] = (pairs.p[(pairs.factor == "x1") & (pairs.response == "y3")] <= 0.05).any()
    if not (np.isnan(held_back) or data.iloc[-1].filter(like="x").isna().any()):
        predicted = cured.table("sheet_predictions")
        seen["New row"] = predicted["y1 low"][-1] <= held_back <= predicted["y1 high"][-1]
    return seen


def rates(scenario, runs):
    random = np.random.default_rng(zlib.crc32(scenario.name.encode()))
    return pd.DataFrame([one_run(scenario, random) for _ in range(runs)]).astype(float).mean()


def holds(found):
    return found.filter(["Term", "Pairs"]).max() <= MOST_FALSE and found["Interval"] >= LEAST_COVERAGE


def _rates_at(runs, place):
    return rates(SCENARIOS[place], runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("starts", nargs="*", default=[""])
    options, met = parser.parse_args(), True
    places = [place for place, each in enumerate(SCENARIOS) if each.name.startswith(tuple(options.starts))]
    print(f"| Scenario | {' | '.join(COLUMNS)} |\n|{'---|' * (1 + len(COLUMNS))}")
    with Pool() as pool:
        for place, found in zip(places, pool.imap(partial(_rates_at, options.runs), places), strict=True):
            met &= holds(found) or SCENARIOS[place].runs_out
            cells = (f"{100 * found[column]:.0f}" if column in found else "" for column in COLUMNS)
            print(f"| {SCENARIOS[place].name} | {' | '.join(cells)} |", flush=True)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
