"""Asks a project's build tool how it compiles and runs its tests."""
