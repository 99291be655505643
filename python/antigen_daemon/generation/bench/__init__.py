"""Where candidates are compiled and run, with no nested build."""
