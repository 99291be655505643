"""The values that pass between the caller, the loop, a generator and the bench."""
