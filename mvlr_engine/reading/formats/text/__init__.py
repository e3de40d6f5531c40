"""CSV, other text, and pasted cells."""
