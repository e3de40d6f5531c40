"""Measures of what the model's form misses."""
