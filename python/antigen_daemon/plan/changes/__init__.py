"""What the fault types share: drafts, asking the spec about a change, and where to assert on it."""
