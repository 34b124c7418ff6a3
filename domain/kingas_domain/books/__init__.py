"""The books: entries, payments, statements, and matching bank rows."""
