"""A workbook: its tables, its sheets of words, and the Calculator."""
