"""Writes a suite from the spec and from what rehearsals show, with no model."""
