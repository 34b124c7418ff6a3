"""The WebSocket: many tables, and moves, over one connection."""
