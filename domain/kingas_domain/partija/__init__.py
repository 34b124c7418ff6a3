"""A partija as an aggregate: its state, commands and events, and what its readers see."""
