"""Checking a record file with no server: one module for reading, and one for each check."""
