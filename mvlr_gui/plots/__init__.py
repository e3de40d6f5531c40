"""Drawing any Figure."""
