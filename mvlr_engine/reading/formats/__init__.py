"""Each kind of file, from its bytes to raw cells or named columns, which it hands on to be assembled."""
