"""Undoable edits to a dataset."""
