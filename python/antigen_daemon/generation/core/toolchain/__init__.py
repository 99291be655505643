"""How the project compiles and runs its tests."""
