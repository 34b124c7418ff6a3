"""A club: its members and their roles, its terms and its seasons."""
