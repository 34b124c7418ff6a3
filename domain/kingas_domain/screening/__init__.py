"""Looking over many partijas for play that is worth an arbiter's look. numba is loaded only to tally a partija."""
