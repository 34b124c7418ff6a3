"""What a server needs before it can serve: a data directory, stores and keys."""
