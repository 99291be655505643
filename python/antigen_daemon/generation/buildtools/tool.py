"""Running a build tool, by the project's wrapper if it has one."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from antigen_daemon.errors import AntigenError
from antigen_daemon.system import process

SHOWN_LINES = 30


@dataclass(frozen=True)
class Tool:
    root: Path
    environment: Mapping[str, str]
    timeout: float
    cancel: Event

    def run(self, name: str, *arguments: str | Path) -> None:
        command = [*self._program(name), *arguments]
        done = process.run(
            command, cwd=self.root, env=self.environment, timeout=self.timeout, cancel=self.cancel
        )
        if done.timed_out:
            raise AntigenError(f"{name} did not describe the project's tests within timeouts.build.")
        if done.exit_code:
            lines = (done.stdout + done.stderr).strip().splitlines()[:SHOWN_LINES]
            raise AntigenError("\n".join([f"{name} could not build the project's tests:", *lines]))

    def _program(self, name: str) -> list[str]:
        scripts = [f"{name}w.bat", f"{name}w.cmd"] if os.name == "nt" else [f"{name}w"]
        for folder in (self.root, *self.root.parents):
            for wrapper in (folder / script for script in scripts):
                if wrapper.is_file():
                    # Archives and some checkouts lose the executable bit.
                    return [str(wrapper)] if os.access(wrapper, os.X_OK) else ["sh", str(wrapper)]
        if installed := shutil.which(name, path=process.search_path(self.environment)):
            return [installed]
        raise AntigenError(f"{self.root} has no {name}w, and {name} is not on PATH.")
