"""The checks of partial least squares, which judge its out-of-sample errors."""
