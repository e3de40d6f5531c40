"""How often the report card raises a false alarm, and how often it catches a real fault, on synthetic data.

    python -m tests.benchmarks.simulate_checks [--runs 1000]

Prints Markdown tables, and exits with status 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from mvlr_engine import analyze
from mvlr_engine.dataset import Column, Dataset, Kind
from mvlr_engine.diagnostics.card import Check, Verdict, first_remedy, report_card
from mvlr_engine.fitting.refit import fit_model
from mvlr_engine.model import Model
from mvlr_engine.support.arrays import Floats
from tests.benchmarks import designs

CHECKS = ("independence", "normality", "equal_covariance", "linearity", "unusual_rows")
SIZES, RESPONSES, PREDICTORS = (30, 200, 5000), (2, 3, 4, 5, 6), 3
MOST_ALARMS, MOST_PROBLEMS, LEAST_POWER = 0.07, 0.05, 0.9


@dataclass
class Draw:
    """Predictors and errors, each variable in a row. The last predictor has no linear effect."""

    x: Floats
    errors: Floats


def _correlated(errors: Floats, correlation: float) -> Floats:
    return np.linalg.cholesky(correlation + (1 - correlation) * np.eye(len(errors))) @ errors


def sound(draw: Draw) -> Floats:
    return _correlated(draw.errors, 0.5)


def skewed_predictors(draw: Draw) -> Floats:
    """Also sound: nothing is assumed of the predictors."""
    draw.x = np.exp(0.6 * draw.x)
    return sound(draw)


def autocorrelated(draw: Draw, strength: float = 0.5) -> Floats:
    errors = sound(draw)
    errors[0] = np.convolve(errors[0], strength ** np.arange(40))[: errors.shape[1]]
    return errors


def driven(draw: Draw) -> Floats:
    errors = draw.errors.copy()
    errors[1, 1:] += 0.5 * errors[0, :-1]
    return errors


def fanning(draw: Draw) -> Floats:
    errors = sound(draw)
    errors[0] *= np.exp(draw.x[0] / 2)
    return errors


def lognormal(draw: Draw) -> Floats:
    errors = sound(draw)
    errors[0] = np.exp(errors[0])
    return errors


def curved(draw: Draw, predictor: int = 0) -> Floats:
    errors = sound(draw)
    errors[0] += 0.3 * draw.x[predictor] ** 2
    return errors


def curved_without_slope(draw: Draw) -> Floats:
    return curved(draw, PREDICTORS - 1)


def interacting(draw: Draw) -> Floats:
    errors = sound(draw)
    errors[0] += 0.4 * draw.x[0] * draw.x[2]
    return errors


def jointly_extreme(draw: Draw) -> Floats:
    errors = _correlated(draw.errors, 0.9)
    errors[:, 17] = 0
    errors[:2, 17] = 2, -2
    return errors


Errors = Callable[[Draw], Floats]
FAULTS: dict[str, tuple[Errors, str]] = {
    "AR(1) errors, 0.5, in one response": (autocorrelated, "independence"),
    "One error takes 0.5 of another's previous error": (driven, "independence"),
    "Lognormal errors in one response": (lognormal, "normality"),
    "Error SD exp(x/2) in one response": (fanning, "equal_covariance"),
    "A missed 0.3·x² in one response": (curved, "linearity"),
    "The same, where x has no linear effect": (curved_without_slope, "linearity"),
    "A missed 0.4·x₁·x₃ in one response": (interacting, "linearity"),
    "One row at +2σ and −2σ, correlation 0.9": (jointly_extreme, "unusual_rows"),
}


def synthetic(errors: Errors, n: int, m: int, seed: int) -> tuple[Dataset, Model]:
    random = np.random.default_rng([n, m, seed])
    draw = Draw(random.normal(size=(PREDICTORS, n)), random.normal(size=(m, n)))
    y = errors(draw) + random.uniform(0.5, 1.5, (m, PREDICTORS - 1)) @ draw.x[:-1]
    named = {f"{letter}{i + 1}": row for letter, rows in (("x", draw.x), ("y", y)) for i, row in enumerate(rows)}
    data = Dataset(tuple(Column(name, Kind.NUMBER, values) for name, values in named.items()), np.arange(n) + 2)
    return data, Model(data.names[PREDICTORS:], data.names[:PREDICTORS])


def rates(errors: Errors, n: int, responses: Iterable[int], runs: int) -> dict[str, float]:
    return _rates(report_card(fit_model(*synthetic(errors, n, m, seed))) for m in responses for seed in range(runs))


def _rates(cards: Iterable[tuple[Check, ...]]) -> dict[str, float]:
    """The share of runs in which each check gives a caution or a problem, and in which any gives a problem."""
    verdicts = [{check.id: check.verdict for check in card} for card in cards]
    fired = {id: [each[id] in (Verdict.CAUTION, Verdict.PROBLEM) for each in verdicts] for id in CHECKS}
    fired["any problem"] = [Verdict.PROBLEM in each.values() for each in verdicts]
    return {id: float(np.mean(hits)) for id, hits in fired.items()}


def _line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _heading(*cells: str) -> None:
    print()
    _line(*cells)
    _line(*["---"] * len(cells))


def _spread(by_responses: list[dict[str, float]], id: str) -> str:
    percentages = [100 * each[id] for each in by_responses]
    return "–".join(dict.fromkeys(f"{pick(percentages):.1f}" for pick in (min, max)))


def _studies(runs: int) -> bool:
    """Some of the sound ones have a row that does sway the fit, so only their problems have a target."""

    def fits(design: designs.Design) -> list:
        return [analyze(*design(np.random.default_rng(seed))).fit for seed in range(runs)]

    met = True
    _heading("Sound studies: % of runs", *CHECKS, "any problem")
    for name, design in designs.SOUND.items():
        found = _rates(map(report_card, fits(design)))
        met &= found["any problem"] <= MOST_PROBLEMS * (2 if "HC3" in name else 1)
        _line(name, *(_spread([found], id) for id in found))
    _heading("Faulty studies: % of runs", "caught", "with the cure first")
    for name, (design, check, cure) in designs.FAULTY.items():
        each = fits(design)
        found = _rates(map(report_card, each))
        cured = np.mean([any(remedy.label.startswith(cure) for remedy in first_remedy(fit)) for fit in each])
        met &= found[check] >= LEAST_POWER
        _line(name, _spread([found], check), f"{100 * cured:.1f}" if cure else "")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="for each size and number of responses")
    runs = parser.parse_args().runs
    met = _studies(runs // 2)
    _heading("Sound data: % of runs", *CHECKS, "any problem")
    for errors, n in [*((sound, n) for n in SIZES), (skewed_predictors, 200)]:
        found = [rates(errors, n, [m], runs) for m in RESPONSES]
        met &= all(max(each[id] for id in CHECKS) <= MOST_ALARMS for each in found)
        met &= all(each["any problem"] <= MOST_PROBLEMS for each in found)
        _line(f"n = {n:,}{', skewed predictors' * (errors is not sound)}", *(_spread(found, id) for id in found[0]))
    _heading("Fault at n = 200: % of runs", *CHECKS)
    for name, (errors, check) in FAULTS.items():
        found = [rates(errors, 200, [m], runs // 5) for m in RESPONSES]
        met &= all(each[check] >= LEAST_POWER for each in found)
        _line(name, *(f"**{_spread(found, id)}**" if id == check else _spread(found, id) for id in CHECKS))
    slight = rates(lambda draw: autocorrelated(draw, 0.01), 200_000, RESPONSES, max(runs // 200, 1))
    print(f"\nAutocorrelation 0.01 at n = 200,000: caution or problem in {slight['independence']:.0%} of runs.")
    return 0 if met and not slight["independence"] else 1


if __name__ == "__main__":
    sys.exit(main())
