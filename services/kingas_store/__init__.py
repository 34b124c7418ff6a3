"""The event store: appending, reading, and the feed. Not a public Python API."""
