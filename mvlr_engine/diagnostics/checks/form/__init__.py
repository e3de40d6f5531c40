"""Whether the model has the right form."""
