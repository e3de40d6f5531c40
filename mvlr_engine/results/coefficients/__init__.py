"""The Coefficients tab."""
