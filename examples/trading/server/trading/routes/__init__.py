"""The operations, one module to a subject."""
