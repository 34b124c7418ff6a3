"""Screening a club's partijas, for its officers."""
