"""A club's statements: their figures, their signed form, and their streams."""
