"""Reads the files that users write. `load.project.load_project` is the way in."""
