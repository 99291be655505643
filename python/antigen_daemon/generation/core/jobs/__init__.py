"""Which operations get tests, in which batches, and where their files go."""
