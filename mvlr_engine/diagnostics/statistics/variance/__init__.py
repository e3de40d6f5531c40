"""Measures of the residuals' variances and covariances."""
