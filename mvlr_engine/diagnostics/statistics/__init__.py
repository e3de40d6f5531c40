"""The tests and measures of the residuals, which pass no verdict."""
