"""The typing rules: from a column's cells to numbers, dates or levels. `kinds.type_columns` runs them."""
