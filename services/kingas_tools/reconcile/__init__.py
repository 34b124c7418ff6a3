"""Holding what was really paid against what was owed."""
