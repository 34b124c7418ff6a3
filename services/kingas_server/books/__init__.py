"""The books as callers see them: payments, statements and exports."""
