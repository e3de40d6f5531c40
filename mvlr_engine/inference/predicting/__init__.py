"""Predictions, their intervals, and the best settings."""
