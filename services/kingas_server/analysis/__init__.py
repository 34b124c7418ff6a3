"""Analyses of scored deals, made in processes of their own."""
