"""The sign-flip test from its definition, for estimates t and each unit's scores, the columns of S."""

import numpy as np
from scipy import linalg, stats


def flip_form(t, scores):
    """T = tᵀ(SSᵀ + κI)⁻¹t, for the part of t that flips can reach, and the A with which flips ε give εᵀAε."""
    products, reach = scores @ scores.T, linalg.orth(scores)
    precision = np.linalg.inv(products + np.trace(products) / scores.shape[1] * np.eye(len(t)))
    reached = reach @ reach.T @ t
    return reached @ precision @ reached, scores.T @ precision @ scores


def shifted_chi2_p(statistic, mean, variance, third_moment):
    """No χ² is skewed to the left, so there the tail is all but normal."""
    return stats.pearson3.sf(statistic, max(third_moment / variance**1.5, 1e-3), mean, np.sqrt(variance))


def sign_flip_p(t, scores):
    """Since ε² = 1, only the part of A that is off its diagonal varies."""
    statistic, a = flip_form(t, scores)
    off = a - np.diag(np.diag(a))
    return shifted_chi2_p(statistic, np.trace(a), 2 * np.trace(off @ off), 8 * np.trace(off @ off @ off))
