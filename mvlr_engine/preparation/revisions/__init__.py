"""Carrying a user's work over to a sheet that has changed."""
