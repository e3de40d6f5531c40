"""Figures made of panels with axes."""
