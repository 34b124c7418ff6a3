"""The client of the HTTP API, and the types that travel over it. Not a public Python API."""
