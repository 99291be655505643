"""From a run to its result: masking, merging, rates and gates."""
