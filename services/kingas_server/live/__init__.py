"""Live streams of a table."""
