"""Synthetic studies in which the first predictor has no effect on anything, each with a fault and its cure."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.signal import lfilter


@dataclass(frozen=True)
class Scenario:
    name: str
    make: Callable[[np.random.Generator], pd.DataFrame]
    """Responses start with y. The terms are the columns that start with x, unless `keys` has its own."""
    keys: dict = field(default_factory=dict)
    cure: str = ""
    """The start of the remedy that the card should put first."""
    given: dict = field(default_factory=dict)
    """Keys that the user sets before any cure."""
    runs_out: bool = False
    """The method is known not to hold here, and the docs say so."""


def normal(random, shape):
    return random.normal(size=shape)


def skewed(random, shape):
    return random.exponential(size=shape) - 1


def lognormal(random, shape):
    return (random.lognormal(size=shape) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))


def errors(random, rows, columns=3, draw=normal):
    return 0.8 * draw(random, (rows, columns)) + 0.6 * draw(random, (rows, 1))


def wandering(random, rows, phi, columns=3, draw=normal, spread=1):
    shocks = errors(random, rows + 100, columns, draw)
    shocks[100:] *= np.reshape(spread, (-1, 1))
    return lfilter([1], np.r_[1, -np.atleast_1d(phi)], shocks, axis=0)[100:]


def table(y, *x, **others):
    columns = {f"y{j}": values for j, values in enumerate(y.T, 1)} | {f"x{j}": each for j, each in enumerate(x, 1)}
    return pd.DataFrame(columns | others)


def levels(codes):
    return np.array([f"level {code}" for code in range(max(codes) + 1)])[codes]


def series(rows, phi, responses=3, draw=normal, lost=0.0):
    def make(random):
        data = table(wandering(random, rows, phi, responses, draw), *wandering(random, rows, 0.8, 2).T)
        data.loc[random.random(rows) < lost, "y1"] = np.nan
        return data

    return make


def seasonal(random):
    month = np.arange(144) % 12
    wave = np.sin(month * np.pi / 6)[:, None]
    x = wandering(random, 144, 0.3, 2) + wave
    return table(wandering(random, 144, 0.5) + 2 * wave, *x.T, month=month + 1)


def regimes(random):
    return table(wandering(random, 120, 0.6), levels(np.arange(120) // 10 % 3), wandering(random, 120, 0.6, 1)[:, 0])


def weighted_series(random):
    weights = random.uniform(0.3, 3, 100)
    return table(wandering(random, 100, 0.7) / np.sqrt(weights)[:, None], *wandering(random, 100, 0.7, 2).T, w=weights)


def calming_series(random):
    spread = np.where(np.arange(150) < 40, 3, 1)
    return table(wandering(random, 150, 0.8, spread=spread), *wandering(random, 150, 0.8, 2, spread=spread).T)


def drifting(random):
    time = np.arange(120.0)
    return table(
        wandering(random, 120, 0.7) + 0.4 * time[:, None], wandering(random, 120, 0.7, 1)[:, 0] + 0.4 * time, t=time
    )


def leading(random):
    """Each response's error takes after the first one's of a row before, as well as its own."""
    shocks = errors(random, 251)
    shocks[1:, 1:] += 0.5 * shocks[:-1, :1]
    return table(lfilter([1], [1, -0.6], shocks, axis=0)[101:], *wandering(random, 150, 0.9, 2).T)


def groups(sizes, spreads, responses=3, draw=normal):
    codes = np.repeat(range(len(sizes)), sizes)

    def make(random):
        order = random.permutation(codes)
        return table(errors(random, len(codes), responses, draw) * np.array(spreads)[order, None], levels(order))

    return make


def fan(rows, responses, predictors, draw=normal):
    def make(random):
        x = random.normal(size=(predictors, rows))
        return table(errors(random, rows, responses, draw) * np.exp(x[0, :, None] / 2), *x)

    return make


def plain(rows, draw, predictor=normal):
    return lambda random: table(errors(random, rows, 3, draw), *predictor(random, (2, rows)))


def sites(sizes, responses=3, share=0.3, arms=2, draw=normal, spread=1, treated=None, shuffled=True):
    """x1 is an arm, given to whole sites. With `treated`, only so many have the second, and their spread is its own."""

    def make(random):
        site = np.repeat(range(len(sizes)), sizes)
        site = random.permutation(site) if shuffled else site
        arm = site % arms if treated is None else (site < treated) * 1
        y = errors(random, len(sizes), responses, draw)[site] * share**0.5
        y += errors(random, len(site), responses, draw) * (1 - share) ** 0.5
        y *= np.where(arm == 1, spread, 1)[:, None]
        return table(y, levels(arm), random.normal(size=len(site)), site=1 + site)

    return make


def weighted_sites(random):
    data = sites([8] * 24)(random).assign(w=random.uniform(0.3, 3, 192))
    data[["y1", "y2", "y3"]] /= np.sqrt(data[["w"]].to_numpy())
    return data


def own_slopes(random):
    """Each subject responds to the dose in a way of their own, though on average not at all."""
    subject, dose = np.repeat(range(20), 6), np.tile(np.arange(6.0), 20)
    y = errors(random, 20)[subject] + 0.4 * errors(random, 20)[subject] * (dose[:, None] - 2.5) + errors(random, 120)
    return table(y, dose, site=levels(subject))


def dropping(make, share=0.5):
    """In the second arm, rows with a low y1 tend to lose the other responses."""

    def lossy(random):
        data = make(random)
        low = np.where(data.x1 == "level 1", 2 * share / (1 + np.exp(2 * data.y1 / data.y1.std())), 0.1)
        data.loc[random.random(len(data)) < low, ["y2", "y3"]] = np.nan
        return data

    return lossy


def scattered(make, share):
    def lossy(random):
        data = make(random)
        names = [name for name in data if name[0] in "xy"]
        data[names] = data[names].mask(random.random(data[names].shape) < share)
        return data

    return lossy


def curved_with_products(random):
    """x2² and x2 × x3 have strong effects. Predictors go missing where y1 is high."""
    x2 = random.normal(size=200)
    x1, x3 = 0.5 * x2 + random.normal(size=200), random.integers(2, size=200)
    y = errors(random, 200) + (0.7 * x2**2 + x2 * x3)[:, None]
    data = table(y, x1 + 0.5 * x2**2, x2, levels(x3))
    for name in ("x2", "x3"):
        data.loc[random.random(200) < np.where(y[:, 0] > np.median(y[:, 0]), 0.3, 0.05), name] = np.nan
    return data


TIME, HC3, SITE = {"autoregressive": True}, {"standard_errors": "HC3"}, {"cluster_by": "site"}
BOOTSTRAP, IMPUTE = {"standard_errors": "bootstrap"}, {"missing": "impute"}
IN_TIME, SPREAD, GROUPS, IMPUTING = "Allow for time", "Allow for unequal", "Allow for groups by site", "Impute"
SEASON = {"terms": ["x1", "x2", "month"], "categorical": ["month"]}
PRODUCTS = {"terms": ["x1", "x2", "x3", ["x2", "x2"], ["x2", "x3"]]}
SCENARIOS = [
    Scenario("Time: 30 rows, AR 0.6", series(30, 0.6), TIME, IN_TIME),
    Scenario("Time: 80 rows, AR 0.9, 6 responses", series(80, 0.9, 6), TIME, IN_TIME),
    Scenario("Time: 1,000 rows, AR 0.99", series(1000, 0.99), TIME, IN_TIME),
    Scenario("Time: 100 rows, skewed", series(100, 0.7, draw=lognormal), TIME, IN_TIME),
    Scenario("Time: 150 rows, a quarter missing, AR(2)", series(150, (1.1, -0.3), lost=0.25), TIME, IN_TIME),
    Scenario("Time: seasons, with their term", seasonal, TIME | SEASON),
    Scenario("Time: a factor in runs of 10", regimes, TIME, IN_TIME),
    Scenario("Time: weights", weighted_series, TIME, IN_TIME, {"weights": "w"}),
    Scenario("Time: a shared drift, with its trend", drifting, TIME | {"terms": ["x1", "t"]}, "", {"order_by": "t"}),
    Scenario("Time: one response leads the others", leading, TIME, IN_TIME),
    Scenario("Time and HC3: 100 rows, lognormal", series(100, 0.7, draw=lognormal), TIME | HC3, IN_TIME),
    Scenario("Time and HC3: random walks", series(150, 1.0), TIME | HC3, IN_TIME),
    Scenario("Time and HC3: the spread falls threefold", calming_series, TIME | HC3, IN_TIME),
    Scenario("HC3: groups of 5, 8 and 8", groups((5, 8, 8), (3, 1, 1), 4), HC3),
    Scenario("HC3: groups of 12 to 60, 10 responses", groups((12, 20, 40, 60), (3, 2, 1, 1), 10), HC3, SPREAD),
    Scenario("HC3: fan, 400 rows, 8 responses, 10 predictors", fan(400, 8, 10), HC3, SPREAD),
    Scenario("HC3: fan, 80 rows, skewed", fan(80, 3, 3, skewed), HC3, SPREAD),
    Scenario("HC3: groups of 10 and 40, lognormal", groups((10, 40), (3, 1), draw=lognormal), HC3, runs_out=True),
    Scenario("HC3: 30 rows, lognormal", plain(30, lognormal), HC3),
    Scenario("Classical: 100 rows, lognormal Y and X", plain(100, lognormal, lognormal)),
    Scenario("Classical: groups of 10 and 90, lognormal", groups((10, 90), (1, 1), draw=lognormal)),
    Scenario("Bootstrap: 25 rows, lognormal", plain(25, lognormal), BOOTSTRAP),
    Scenario("Bootstrap: 40 rows, lognormal Y and X", plain(40, lognormal, lognormal), BOOTSTRAP),
    Scenario("Bootstrap: groups of 8, 12 and 30, skewed", groups((8, 12, 30), (1, 1, 1), draw=skewed), BOOTSTRAP),
    Scenario("Bootstrap: fan, 60 rows, skewed", fan(60, 3, 3, skewed), BOOTSTRAP),
    Scenario("Bootstrap: 20 groups, skewed", sites([6] * 20, draw=skewed), BOOTSTRAP | SITE, GROUPS),
    Scenario("Groups: 8 of 25 rows, 6 responses", sites([25] * 8, 6), SITE, GROUPS),
    Scenario("Groups: 12 of 10 rows, sorted, 3 arms", sites([10] * 12, arms=3, shuffled=False), SITE, GROUPS),
    Scenario("Groups: 30 of 2 to 60 rows, lognormal", sites(range(2, 62, 2), draw=lognormal), SITE, GROUPS),
    Scenario("Groups: 5 of 25 treated, thrice the spread", sites([8] * 25, treated=5, spread=3), SITE, GROUPS),
    Scenario("Groups: 300 pairs", sites([2] * 300, share=0.6), SITE, GROUPS),
    Scenario("Groups: weights", weighted_sites, SITE, GROUPS, {"weights": "w"}),
    Scenario("Groups: 20 subjects with their own slopes", own_slopes, SITE, GROUPS),
    Scenario("Imputed: drop-out, 80 rows", dropping(groups((40, 40), (1, 1))), IMPUTE, IMPUTING),
    Scenario(
        "Imputed: 15% of all cells, a factor, skewed",
        scattered(groups((50, 50, 50), (1, 1, 1), draw=skewed), 0.15),
        IMPUTE,
    ),
    Scenario("Imputed: predictors in a square and a product", curved_with_products, IMPUTE, "", PRODUCTS),
    Scenario("Imputed and HC3: drop-out, unequal spread", dropping(groups((120, 40), (1, 2.5))), IMPUTE | HC3),
    Scenario("Imputed and groups: drop-out", dropping(sites([8] * 24)), IMPUTE | SITE, GROUPS),
    Scenario("Imputed and groups: 10% of all cells", scattered(sites([5] * 30), 0.1), IMPUTE | SITE, GROUPS),
]
