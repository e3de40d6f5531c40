"""Synthetic experiments and plant histories whose truth is known."""

from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd

import mvlr_engine as mvlr


def composite(k, centres=6):
    """A rotatable central composite design, in coded units."""
    star = np.kron(np.eye(k), [[-1], [1]]) * round(2 ** (k / 4), 3)
    return np.vstack([list(product([-1.0, 1.0], repeat=k)), star, np.zeros((centres, k))])


def polynomial_terms(names, degree=2):
    return [list(term) for each in range(1, degree + 1) for term in combinations_with_replacement(names, each)]


def expanded(x, degree=2):
    terms = polynomial_terms(range(x.shape[1]), degree)
    return np.column_stack([np.ones(len(x)), *(x[:, term].prod(axis=1) for term in terms)])


def fitted(x, y, degree=2, **options):
    names, responses = ([f"{letter}{i + 1}" for i in range(each.shape[1])] for letter, each in (("x", x), ("y", y)))
    frame = pd.DataFrame(np.hstack([x, y]), columns=names + responses)
    return mvlr.analyze(frame, mvlr.Model(responses, polynomial_terms(names, degree), **options))


def reactor():
    """A composite design in natural units, with four responses."""
    coded, random = composite(3), np.random.default_rng(3)
    (a, b, c), noise = coded.T, random.normal(size=(4, len(coded)))
    return pd.DataFrame(
        {
            "Temperature (°C)": 160 + 10 * a,
            "Reaction time (min)": 45 + 15 * b,
            "Catalyst_charge_G": 2 + 0.5 * c,
            "Yield (%)": 80 + 4 * a + 3 * b + 2 * c - 3 * a * a - 2 * b * b - c * c + 1.5 * a * b + noise[0],
            "Viscosity (cP)": 60 + 5 * a - 3 * b + 2 * c + 2 * a * c + noise[1],
            "Impurity (%)": 2 + 0.5 * a + 0.3 * b + 0.2 * a * a + 0.1 * noise[2],
            "Cost per batch": 300 + 8 * a + 20 * b + 30 * c + 4 * noise[3],
        }
    ).round(3)


REACTOR_TERMS = polynomial_terms(["Temperature (°C)", "Reaction time (min)", "Catalyst_charge_G"])
REACTOR_WISHES = {
    "goals": {"Yield (%)": "maximise", "Viscosity (cP)": 62},
    "limits": {"Yield (%)": [76, None], "Impurity (%)": [None, 2.6], "Cost per batch": [None, 340]},
}


def plant(random, rows=400, tags=35, causes=4):
    """Tags that move together, with a few causes behind them all."""
    return random.normal(size=(rows, causes)) @ random.normal(size=(causes, tags)) + 0.3 * random.normal(
        size=(rows, tags)
    )
