"""Currencies, settlements and payments."""
