"""Showing any Table, and the data."""
