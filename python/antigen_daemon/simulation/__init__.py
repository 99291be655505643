"""Running a simulation: taking recordings from agents and handing them replays."""
