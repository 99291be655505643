"""Which replays to ask of the agent, and what its reports mean."""
