"""A dataset as plain values, to compare with what a test wrote."""

from mvlr_engine.dataset import Kind


def cells(column):
    """Floats for a number column and texts for any other, with None where a cell is missing."""
    missing = column.missing()
    value = column.values.item if column.kind is Kind.NUMBER else column.text
    return [None if missing is not None and missing[row] else value(row) for row in range(len(column.values))]


def table(data):
    return {column.name: cells(column) for column in data}


def said(data):
    return " ".join(note.text for note in data.notes)
