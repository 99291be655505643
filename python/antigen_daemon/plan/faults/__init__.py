"""One small function for each fault type. `registry` lists them."""
