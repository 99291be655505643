"""Whether a suite is accepted, and what its writer is told if not."""
