"""Tables and figures, and the catalogue that declares each once."""
