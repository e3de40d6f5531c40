"""The results of partial least squares, and which of the others it has."""
