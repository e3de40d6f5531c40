"""Parts that show a text, a Table or a Figure, and know nothing of any page."""
