"""From the bytes of each kind of file to raw cells, or to named columns."""
