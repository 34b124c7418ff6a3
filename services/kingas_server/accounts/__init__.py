"""Players, staff keys and their tokens."""
