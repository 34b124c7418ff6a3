"""Clubs: their members, settings, seasons, keys and standings."""
