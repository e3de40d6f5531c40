"""Cards, each of which shows one result."""
