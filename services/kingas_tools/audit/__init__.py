"""The audit. It recomputes the money with code of its own, and shares none with the ledger."""
