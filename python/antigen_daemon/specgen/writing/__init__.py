"""Turning scenarios and their checks into Java files."""
