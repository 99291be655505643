"""Attempts, one after another, and what becomes of the best."""
