"""Checking a frozen model on rows that it has never seen."""
