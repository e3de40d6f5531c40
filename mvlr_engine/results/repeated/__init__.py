"""Repeated measures on the Tests tab, and in words."""
