"""The writers of tests."""
