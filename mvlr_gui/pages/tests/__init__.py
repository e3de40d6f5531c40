"""The controls of the Tests page."""
