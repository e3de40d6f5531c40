"""Measures of how far rows resemble each other."""
