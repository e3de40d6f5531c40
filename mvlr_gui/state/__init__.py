"""What a window holds and remembers, and all of its threading."""
