"""Notices: one resumable feed of what a player, or all the players of a frontend, should hear of."""
