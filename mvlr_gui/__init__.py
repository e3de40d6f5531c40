"""The window. It does no statistics."""
