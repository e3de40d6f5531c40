"""Estimates and tests: small functions over a Fit."""
