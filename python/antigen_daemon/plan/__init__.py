"""From one test's recording to the faults, harmless changes and API findings that it yields."""
