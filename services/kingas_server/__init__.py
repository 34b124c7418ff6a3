"""The server, grouped by feature. Not a public Python API."""
