"""The games with tricks: deals 1 to 6, and 9 to 12."""
