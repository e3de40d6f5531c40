"""Seeded simulations of what the method promises."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mvlr_engine as mvlr
from mvlr_engine.dataset import Column, Dataset, Kind
from mvlr_engine.fitting.rows import row_values
from mvlr_engine.inference.predicting.inputs import point_as_dataset
from mvlr_engine.inference.predicting.limits import chance_within_limits
from mvlr_engine.inference.predicting.prediction import predict, region_radius
from tests.samples import RESPONSES, SIGMA

RUNS, ROWS = 2500, 20
RANDOM = np.random.default_rng(5)
X = np.column_stack([np.ones(ROWS), RANDOM.normal(size=ROWS), RANDOM.uniform(0, 4, ROWS)])
BETA = np.array([[1.0, 2.0, 3.0], [0.5, -1.0, 0.0], [0.2, 0.0, 0.7]])
POINT = {"a": 0.8, "b": 3.0}
LIMITS = {"y1": (0.5, 3.5), "y2": (None, 2.5), "y3": (4.2, None)}
ERRORS = RANDOM.multivariate_normal(np.zeros(3), SIGMA, (RUNS, ROWS + 1))
NEW = np.array([1, *POINT.values()]) @ BETA + ERRORS[:, -1]


@pytest.fixture(scope="module")
def fits():
    def fit(errors):
        cells = np.column_stack([X[:, 1:], X @ BETA + errors[:ROWS]]).T
        columns = tuple(
            Column(name, Kind.NUMBER, values) for name, values in zip(["a", "b", *RESPONSES], cells, strict=True)
        )
        return mvlr.analyze(Dataset(columns, np.arange(ROWS)), mvlr.Model(RESPONSES, ["a", "b"], limits=LIMITS)).fit

    return [fit(errors) for errors in ERRORS]


@pytest.fixture(scope="module")
def predictions(fits):
    return [predict(fit, point_as_dataset(fit, POINT)) for fit in fits]


def assert_mean(samples, expected):
    """Within four standard errors of the simulation."""
    samples = np.asarray(samples, float)
    assert (np.abs(samples.mean(axis=0) - expected) <= 4 * samples.std(axis=0) / np.sqrt(len(samples))).all()


def test_b_minimises_the_trace(fits):
    y, best = X @ BETA + ERRORS[0, :ROWS], fits[0]
    others = best.coefficients + np.random.default_rng(0).normal(0, 1e-3, (200, 3, 3))
    assert np.sum((y - X @ best.coefficients) ** 2) == pytest.approx(best.sscp().trace())
    assert (np.sum((y - X @ others) ** 2, axis=(1, 2)) > best.sscp().trace()).all()


def test_b_and_sigma_are_unbiased(fits):
    assert_mean([fit.coefficients for fit in fits], BETA)
    assert_mean([fit.covariance() for fit in fits], SIGMA)


def test_the_covariance_of_the_coefficients(fits):
    expected = SIGMA[0, 1] * np.linalg.inv(X.T @ X)
    assert_mean([np.outer(*(fit.coefficients - BETA).T[:2]) for fit in fits], expected)
    stated = [mvlr.Analysis(fit).table("coefficient_covariance").to_frame().iloc[:, 1:] for fit in fits[:300]]
    assert_mean(stated, expected)


def test_residuals_have_mean_zero_and_are_uncorrelated_with_b(fits):
    assert_allclose([row_values(fit).residuals.mean(axis=1) for fit in fits], 0, atol=1e-13)
    assert_mean([np.outer(fit.coefficients - BETA, row_values(fit).residuals[:, 0]) for fit in fits], 0)


def test_the_joint_prediction_region_covers_95_percent(predictions):
    def covers(found, new):
        gap = (new - found.values[0]) / found.std_error(new_observation=True)[0]
        return gap @ np.linalg.solve(found.fit.correlation(), gap) <= region_radius(0.95, 3, found.fit.df) ** 2

    assert_mean(list(map(covers, predictions, NEW)), 0.95)


def test_the_stated_chance_of_meeting_the_limits_is_the_simulated_one(predictions):
    """A stated chance is about where a new observation falls around the prediction, so the limits move with it."""
    low, high = np.array([-1.2, -np.inf, -1.0]), np.array([1.8, 0.9, np.inf])
    met, stated = [], []
    for found, new in zip(predictions, NEW, strict=True):
        fit, error = found.fit, found.std_error(new_observation=True)[0]
        bounds = np.column_stack([found.values[0] + side * error for side in (low, high)])
        limits = {
            name: [b if np.isfinite(b) else None for b in pair] for name, pair in zip(RESPONSES, bounds, strict=True)
        }
        met.append(((bounds[:, 0] < new) & (new < bounds[:, 1])).all())
        if len(stated) < 300:
            limited = mvlr.analyze(fit.data, fit.model.changed(limits=limits)).fit
            stated.append(chance_within_limits(predict(limited, point_as_dataset(limited, POINT)), [0, 1, 2])[0])
    assert_mean(met, np.mean(stated))
