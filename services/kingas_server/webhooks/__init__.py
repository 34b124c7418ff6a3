"""Webhooks: notices posted to a frontend, as Standard Webhooks lays down."""
