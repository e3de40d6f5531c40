"""The Summary tab, and the analysis in words."""
