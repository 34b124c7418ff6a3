"""Closing a club's month: statements, paying their transfers, bank accounts and bank statements."""
