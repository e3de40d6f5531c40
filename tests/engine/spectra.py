"""Synthetic spectra with known truth, and NIPALS as the textbooks give it."""

import numpy as np
import pandas as pd

from mvlr_engine import Model


def spectra(rows, wavelengths=100, responses=2, seed=0, noise=0.1, signal=1.0, compounds=4):
    """Mixtures of a few compounds, on a sloping baseline. The responses are the amounts of the first ones."""
    random, at = np.random.default_rng(seed), np.linspace(0, 1, wavelengths)
    peaks = np.exp(-(((at - np.linspace(0.2, 0.8, compounds)[:, None]) / 0.12) ** 2))
    amounts = 5 + random.normal(size=(rows, compounds))
    x = amounts @ peaks + random.normal(size=(rows, 1)) * at * 0.3 + 0.05 * random.normal(size=(rows, wavelengths))
    y = signal * amounts[:, np.arange(responses) % compounds] + noise * random.normal(size=(rows, responses))
    names = [*(f"y{j + 1}" for j in range(responses)), *(f"nm{1100 + 2 * i}" for i in range(wavelengths))]
    return pd.DataFrame(np.hstack([y, x]), columns=names)


def calibration(frame, **keys):
    responses, wavelengths = ([name for name in frame if name.startswith(start)] for start in ("y", "nm"))
    return Model(responses, keys.pop("terms", wavelengths), **{"method": "pls"} | keys)


class Nipals:
    def __init__(self, x, y, count, scale=True, weights=None):
        w = np.ones(len(x)) if weights is None else weights
        self.x_mean, y_mean = (np.average(each, 0, w) for each in (x, y))
        x, y = x - self.x_mean, y - y_mean
        self.x_sd, y_sd = (np.sqrt(np.average(each**2, 0, w)) if scale else np.ones(each.shape[1]) for each in (x, y))
        x, y = x / self.x_sd * np.sqrt(w)[:, None], y / y_sd * np.sqrt(w)[:, None]
        self.w, self.p, self.q, self.t = (np.zeros((size, count)) for size in (x.shape[1],) * 2 + (y.shape[1], len(x)))
        for a in range(count):
            self.w[:, a] = np.linalg.svd(x.T @ y, full_matrices=False)[0][:, 0]
            self.t[:, a] = t = x @ self.w[:, a]
            self.p[:, a], self.q[:, a] = x.T @ t / (t @ t), y.T @ t / (t @ t)
            x, y = x - np.outer(t, self.p[:, a]), y - np.outer(t, self.q[:, a])
        self.rotation = self.w @ np.linalg.inv(self.p.T @ self.w)
        slopes = self.rotation @ self.q.T / self.x_sd[:, None] * y_sd
        self.coefficients = np.vstack([y_mean - self.x_mean @ slopes, slopes])

    def predict(self, x):
        return self.coefficients[0] + x @ self.coefficients[1:]

    def distances(self, x):
        scaled = (x - self.x_mean) / self.x_sd
        scores = scaled @ self.rotation
        left = scaled - scores @ self.p.T
        return np.sqrt([(scores**2 / (self.t**2).mean(axis=0)).sum(axis=1), (left**2).mean(axis=1)])


def left_out_errors(x, y, folds, count, **keys):
    errors, weights = np.empty_like(y), keys.pop("weights", np.ones(len(x)))
    for fold in np.unique(folds):
        out = folds == fold
        errors[out] = y[out] - Nipals(x[~out], y[~out], count, weights=weights[~out], **keys).predict(x[out])
    return errors
