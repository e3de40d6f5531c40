"""The analysis as an R script."""
