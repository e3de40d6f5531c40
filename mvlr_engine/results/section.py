"""The parts of an analysis."""

from enum import StrEnum


class Section(StrEnum):
    """A tab of the window and a part of the report."""

    SUMMARY = "Summary"
    COEFFICIENTS = "Coefficients"
    COVARIANCE = "Covariance"
    RESIDUALS = "Residuals"
    TESTS = "Tests"
    PREDICT = "Predict"
    WORKING = "Working"
