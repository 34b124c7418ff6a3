"""Partijas: opening a table, seats, moves, clocks, replays and records."""
