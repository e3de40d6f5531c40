"""Where the model is made."""
