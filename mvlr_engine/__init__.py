"""Multivariate linear regression. The engine never imports Qt."""
