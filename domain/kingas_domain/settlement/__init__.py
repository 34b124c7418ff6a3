"""What a partija is worth: the result table, and currencies."""
