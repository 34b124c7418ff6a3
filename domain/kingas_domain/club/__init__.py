"""A club: its members and their roles, its terms and seasons, and its paper sheets and statements."""
