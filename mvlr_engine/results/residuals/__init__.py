"""The Residuals tab."""
