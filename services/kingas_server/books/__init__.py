"""The books: payments, the ledger, its exports and its audit."""
