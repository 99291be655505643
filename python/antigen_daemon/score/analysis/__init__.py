"""What a finished result says: gates, regressions, coverage, and where to act."""
