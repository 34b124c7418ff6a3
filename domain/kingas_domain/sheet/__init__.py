"""A paper sheet: the scores of a partija that a club played with real cards."""
