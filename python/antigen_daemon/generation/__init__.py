"""Writes a suite, proves it, and lands it."""
