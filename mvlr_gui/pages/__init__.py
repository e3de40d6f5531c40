"""One page per tab."""
