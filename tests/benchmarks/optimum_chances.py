"""Is the chance stated at the best settings the true one there? `python -m tests.benchmarks.optimum_chances [runs]`."""

import sys

import numpy as np
from scipy import stats

from tests.engine.surfaces import composite, expanded, fitted, plant

ERRORS = np.array([[1, 0.5, 0.3], [0.5, 1, -0.3], [0.3, -0.3, 1]])
MAXIMISE = {"y1": "maximise"}


def experiment(random, signal):
    """The effects are about `signal` times the noise."""
    x = composite(3)
    return x, 2, signal * random.normal(size=(10, 3))


def history(random, signal, rows=200, tags=35):
    x, b = plant(random, rows, tags), np.zeros((tags + 1, 3))
    b[1:6] = random.normal(size=(5, 3))
    return x, 1, signal * b / (expanded(x, 1) @ b).std(axis=0)


SCENARIOS = {
    "Composite design of 20 runs, clear effects": (lambda random: experiment(random, 3), {"goals": MAXIMISE}),
    "The same, weak effects": (lambda random: experiment(random, 0.5), {"goals": MAXIMISE}),
    "The same, weak effects, limits alone": (lambda random: experiment(random, 0.5), {}),
    "The same, no effects at all, limits alone": (lambda random: experiment(random, 0), {}),
    "200 rows of 35 correlated tags": (lambda random: history(random, 2), {"goals": MAXIMISE}),
    "The same tags, weak effects, limits alone": (lambda random: history(random, 0.3), {}),
    "The same tags by PLS": (lambda random: history(random, 2), {"goals": MAXIMISE, "method": "pls"}),
}


def run(random, make, options):
    """The chance before and after the allowance, the true one, and whether a doubt was raised."""
    x, degree, b = make(random)
    means = expanded(x, degree) @ b
    highest = (means.mean(axis=0) + np.hypot(1, 0.5 * means.std(axis=0)))[1:]
    y = means + random.multivariate_normal(np.zeros(3), ERRORS, len(x))
    found = fitted(
        x, y, degree, limits={"y2": [None, highest[0]], "y3": [None, highest[1]]}, **options
    ).recommendation()
    there = expanded(np.array([list(found.best.point.values())]), degree) @ b
    return (
        found.best.plain_chance,
        found.best.chance,
        stats.multivariate_normal(there[0, 1:], ERRORS[1:, 1:]).cdf(highest),
        "trial run" in found.text,
    )


def main(runs=40):
    print("| Data | Before the allowance | Stated | True | Runs with a warning |\n|---|---|---|---|---|")
    for name, (make, options) in SCENARIOS.items():
        plain, stated, true, warned = np.array(
            [run(np.random.default_rng(seed), make, options) for seed in range(runs)]
        ).T
        print(
            f"| {name} | {plain.mean():.0%} | {stated.mean():.0%} | {true.mean():.0%} | {warned.mean():.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
