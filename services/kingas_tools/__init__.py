"""The command line. Not a public Python API."""
