"""Players, staff keys, their tokens, and the ways to sign in."""
