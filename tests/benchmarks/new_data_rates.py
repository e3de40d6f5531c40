"""How often the check on new data raises a false alarm, and how often it misses a fault, on synthetic data.

python -m tests.benchmarks.new_data_rates [runs] [sound | faulty | part of a scenario's name]
"""

import sys
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import signal

import mvlr_engine as mvlr

RESPONSES = ["y1", "y2", "y3"]
CORRELATION = np.array([[1, 0.7, 0.3], [0.7, 1, 0.3], [0.3, 0.3, 1]])


@dataclass
class Plant:
    fitted: int = 150
    new: int = 100
    inputs: int = 3
    phi: float = 0.0
    gap: int = 0
    group: int = 1
    uneven: bool = False
    tails: float = np.inf
    keys: dict = field(default_factory=dict)

    def months(self, random, fault=None):
        """The fitted rows and the new ones. A sound error has a standard deviation of 1."""
        rows, lead = self.fitted + self.gap + self.new, 200
        noise = random.normal(size=(lead + rows, 3))
        if np.isfinite(self.tails):
            noise /= np.sqrt(random.chisquare(self.tails, noise.shape) / (self.tails - 2))
        mixed = noise @ np.linalg.cholesky(CORRELATION).T
        if fault == "Broken correlation":
            mixed[-self.new :] = noise[-self.new :]
        errors = signal.lfilter([np.sqrt(1 - self.phi**2)], [1, -self.phi], mixed, axis=0)[lead:]
        batch = np.arange(rows) // self.group
        if self.group > 1:
            shared = random.multivariate_normal([0] * 3, CORRELATION, rows)
            if fault == "Broken correlation":
                shared[batch[-self.new] :] = random.normal(size=(rows - batch[-self.new], 3))
            errors = (errors + shared[batch]) / np.sqrt(2)
        causes = random.normal(size=(rows, 3))
        x = causes
        if self.inputs > 3:
            x = causes @ random.normal(size=(3, self.inputs)) + 0.3 * random.normal(size=(rows, self.inputs))
        spread = np.exp(0.4 * causes[:, :1]) if self.uneven else np.ones((rows, 1))
        first, half = errors[-self.new :, 0], self.new // 2
        if fault == "Shift":
            first += 1.5
        elif fault == "Step":
            first[half:] += 2
        elif fault == "Drift":
            first += np.linspace(0, 2.5, self.new)
        elif fault == "Wider spread":
            first *= 2
        y = causes @ [[2, 1, 0], [0, 1, 1], [1, 0, 2]] + errors * spread
        if fault == "Stuck sensor":
            y[-half:, 0] = y[-half, 0]
        frame = pd.DataFrame(np.c_[x, y], columns=[*self.terms, *RESPONSES])
        frame = frame.assign(t=np.arange(rows) + 1.0, batch=batch, w=spread[:, 0] ** -2)
        return frame[: self.fitted], frame[-self.new :]

    @property
    def terms(self):
        return [f"x{i}" for i in range(self.inputs)]

    def checked(self, random, fault=None):
        fitted, new = self.months(random, fault)
        unused = {"t", "batch", "w"} - {each for each in self.keys.values() if isinstance(each, str)}
        return mvlr.analyze(fitted.drop(columns=unused), mvlr.Model(RESPONSES, self.terms, **self.keys)).with_new_data(
            new
        )


IN_TIME = {"autoregressive": True, "order_by": "t"}
PLANTS = {
    "Independent rows": Plant(),
    "30 fitted rows, 20 new": Plant(30, 20),
    "60 fitted rows, 2,000 new": Plant(60, 2000),
    "35 correlated inputs": Plant(inputs=35),
    "Weights": Plant(uneven=True, keys={"weights": "w"}),
    "Unequal spread, HC3": Plant(uneven=True, keys={"standard_errors": "HC3"}),
    "Groups of 5": Plant(group=5, keys={"cluster_by": "batch"}),
    "Time order, 0.6": Plant(phi=0.6, keys=IN_TIME),
    "Time order, 0.9": Plant(300, phi=0.9, keys=IN_TIME),
    "Time order, 0.9, after a gap": Plant(300, phi=0.9, gap=40, keys=IN_TIME),
    "Time order, 0.6, HAC": Plant(phi=0.6, keys={"standard_errors": "HAC", "order_by": "t"}),
    "PLS, 80 rows of 100 inputs": Plant(80, 43, 100, keys={"method": "pls"}),
    "PLS, time order, 0.6": Plant(300, inputs=35, phi=0.6, keys={"method": "pls", **IN_TIME}),
    "PLS, groups of 5": Plant(inputs=35, group=5, keys={"method": "pls", "cluster_by": "batch"}),
    "Time order, 0.8, ignored": Plant(phi=0.8),
    "PLS, time order, 0.6, ignored": Plant(300, inputs=35, phi=0.6, keys={"method": "pls"}),
    "Unequal spread, ignored": Plant(uneven=True),
    "Heavy tails": Plant(tails=4),
}
FAULTS = ("Shift", "Step", "Drift", "Wider spread", "Broken correlation", "Stuck sensor")


def sound(plant, runs, seed=0):
    """The shares of files with a stated rate, of their rows that alarm, of covered rows, and of each verdict."""
    random, found = np.random.default_rng(seed), []
    for _ in range(runs):
        analysis = plant.checked(random)
        table, errors, verdict = (
            analysis.table("monitoring"),
            analysis.table("validation"),
            analysis.judgement().verdict,
        )
        is_stated = "1 time in 200" in table.footnotes[0]
        alarms = np.mean(table["p"] < 0.005) if is_stated else np.nan
        bias = np.mean(errors["bias_p"] < 0.05)
        found.append((is_stated, alarms, errors["coverage"].mean(), bias, verdict == "ok", verdict == "problem"))
    return pd.DataFrame(found, dtype=float).mean().to_numpy()


def faulty(plant, fault, runs, seed=0):
    """The shares of files that are said to hold, and not to."""
    random = np.random.default_rng(seed)
    verdicts = np.array([plant.checked(random, fault).judgement().verdict for _ in range(runs)])
    return np.mean(verdicts == "ok"), np.mean(verdicts == "problem")


def _print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    runs, wanted = int((*sys.argv, 400)[1]), (*sys.argv[2:], "")[0]
    plants = {name: each for name, each in PLANTS.items() if wanted in name} or PLANTS
    if wanted != "faulty":
        _print_row(
            "Sound files", "Rate stated", "Rows that alarm", "Coverage", "Bias p < .05", "Holds", "Does not hold"
        )
        for name, plant in plants.items():
            shares = zip(sound(plant, runs), (0, 2, 1, 0, 0, 1), strict=True)
            _print_row(name, *("" if np.isnan(share) else f"{100 * share:.{places}f}" for share, places in shares))
    if wanted != "sound":
        _print_row("Faulty files", *FAULTS)
        for name, plant in plants.items():
            _print_row(name, *("{:.0f} / {:.0f}".format(*100 * np.array(faulty(plant, f, runs // 4))) for f in FAULTS))
