"""A frozen model checked on another file."""
