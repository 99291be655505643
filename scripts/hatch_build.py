"""Builds the agent and the generated messages into a wheel. This takes a JDK."""

import os
import subprocess
import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StageDaemon(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        # For an editable install, scripts/setup does it.
        if version == "editable":
            return
        root = Path(self.root)
        subprocess.run([sys.executable, root / "scripts/gradles.py"], check=True)
        gradlew = root / ("gradlew.bat" if os.name == "nt" else "gradlew")
        subprocess.run([gradlew, "--quiet", "stageDaemon"], cwd=root, check=True)
