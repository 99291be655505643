"""JSON bodies with the byte span of every value, and the paths that name their fields."""
