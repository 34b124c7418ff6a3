"""Moved to `reader`."""

from kingas_projections.ledger.reader import BookReader

__all__ = ["BookReader"]
