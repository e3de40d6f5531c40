"""Choosing among terms, and finding how well the choice will predict."""
