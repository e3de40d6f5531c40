"""Results in the shape that a manuscript prints them."""
