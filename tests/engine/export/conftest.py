"""Synthetic analyses that between them call for every result."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mvlr_engine import Model, analyze
from mvlr_engine.dataset import Column, Dataset, Exclusion, Kind
from mvlr_engine.preparation.edits import prepare
from mvlr_engine.reading import from_frame
from tests.engine.test_scores import CALM, FRAME

AWKWARD = ("=1+1", "@SUM(A1)", "<b>x</b>", 'a"b', "50%_\\x", "温度 é", "a|b;c,d", "_x0041_")


def synthetic(rows=48):
    random = np.random.default_rng(7)
    x, z, noise = random.normal(5, 2, rows), random.normal(size=rows), random.normal(size=(3, rows))
    g, h = random.permutation(np.arange(rows) % 3), random.permutation(np.arange(rows) % 2)
    numbers = {
        "profit": 1e4 * (2 - x + g + noise[0]),
        "sales": 3 + z + 0.3 * x * h + noise[1] + 0.5 * noise[0],
        "waste": 1e-7 * (z - noise[2]),
        "x": x,
        "z": z,
        "twice x": 2 * x,
        "w": random.uniform(0.5, 2, rows),
    }
    numbers["profit"][2] = np.nan
    columns = (
        *(Column(name, Kind.NUMBER, values) for name, values in numbers.items()),
        Column("g", Kind.CATEGORY, g.astype(np.int32), ("a", "b", "c")),
        Column("h", Kind.CATEGORY, h.astype(np.int32), ("no", "yes")),
        Column("day", Kind.DATE, 19_723.0 + random.permutation(rows)),
    )
    exclusion = Exclusion(np.array([5, 6, 7, 20]), "sensor fault")
    return Dataset(columns, np.arange(rows) + 2, "plant.xlsx", exclusions=(exclusion,))


def later(data):
    """The same settings, with other responses and times."""
    frame = pd.DataFrame(
        {each.name: np.take(each.levels, each.values) if each.levels else each.values for each in data}
    )
    return frame.assign(sales=frame.sales.to_numpy()[::-1], day=pd.date_range("2025", periods=len(data)))


@pytest.fixture(scope="session")
def data():
    return synthetic()


@pytest.fixture(scope="session")
def analysis(data):
    model = Model(
        ["profit", "sales", "waste"],
        ["x", "z", "g", "h", ["g", "h"]],
        order_by="day",
        standard_errors="HC3",
        hypotheses=[{"name": "Equal slopes", "L": [{"x": 1, "z": -1}]}],
        predict=[{"x": 4, "z": 0, "g": "b", "h": "no"}],
        marginal_means=["g"],
        compare_with=["x"],
        limits={"sales": [0, 5]},
    )
    return analyze(data, model)


@pytest.fixture(scope="session")
def analyses(analysis):
    """One for each estimator, and others for the results that need a special model."""
    model = analysis.model
    others = [model.changed(autoregressive=1), model.changed(missing="impute")]
    others += [Model(model.responses, ["x", "g", ["x", "g"]]), Model(model.responses, ["g", "h"])]
    others += [
        Model(model.responses, ["x", "z"], limits=model.limits, goals={"profit": "maximise"}),
        Model(model.responses, ["g", "x", "z", ["x", "z"]], blocks=[1, 3], contrasts=[{"factor": "g"}]),
        Model(["x", "z", "sales"], ["g"], within={"time": ["pre", "post", "later"]}),
    ]
    others.append(Model(model.responses, ["x", "z", "g"], method="pls", components=2))
    return [
        analysis,
        *map(analysis.with_model, others),
        analysis.with_new_data(from_frame(later(analysis.data))),
        analyze(prepare(from_frame(FRAME), [CALM]), Model(["sleep"], ["calm"])),
    ]


@pytest.fixture(scope="session")
def awkward_names():
    return AWKWARD


@pytest.fixture(scope="session")
def awkward(data):
    """Names that some format would take for a formula, markup or code."""
    breakout = '\n"); stop("ran") #\x01\x00\r'
    names = {"profit": AWKWARD[0], "sales": AWKWARD[1], "x": AWKWARD[2], "z": AWKWARD[3], "g": AWKWARD[4]}
    names |= {"waste": f"if{breakout}", "h": "if"}
    levels = {"g": AWKWARD[5:], "h": ("-1", breakout)}
    columns = tuple(replace(c, name=names.get(c.name, c.name), levels=levels.get(c.name, ())) for c in data)
    renamed = replace(data, columns=columns, name=f"a{breakout}.csv", exclusions=(Exclusion(np.array([1]), breakout),))
    responses, terms = ([names[name] for name in group] for group in (("profit", "sales", "waste"), "xzgh"))
    return analyze(renamed, Model(responses, terms, marginal_means=[names["g"]]))
