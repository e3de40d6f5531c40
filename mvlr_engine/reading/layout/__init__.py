"""The layout rules: which rows of a grid are the table, and what its columns are called. `body.lay_out` runs them."""
