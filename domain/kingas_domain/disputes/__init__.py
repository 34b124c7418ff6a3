"""Disputes and rulings: what a partija and a sheet have in common."""
