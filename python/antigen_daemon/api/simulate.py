"""Simulation under a test command, for `antigen run` and for Python programs."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from antigen_daemon.errors import AntigenError, ExitCode
from antigen_daemon.load.project import SettingsLayer
from antigen_daemon.model.events import Emit
from antigen_daemon.serve.server import Daemon
from antigen_daemon.simulation import command as simulation
from antigen_daemon.simulation.attach import attach, is_narrowed
from antigen_daemon.simulation.command import Extent, Request
from antigen_daemon.system import process

if TYPE_CHECKING:
    from antigen_daemon.report.publish import Conclusion


def simulate(
    command: Sequence[str],
    project: str | Path = ".",
    *,
    shard: str | None = None,
    settings: Mapping[str, object] | None = None,
    on_event: Emit = lambda event: None,
    stdout: int | None = None,
) -> "Conclusion":
    """Runs `command` in the project folder, scores its tests and writes the reports.

    `settings` has the keys of antigen.yml and overrides it. `stdout` is a file descriptor for the command's
    output. Raises AntigenError for bad usage, config or environment.
    """
    if not command:
        raise AntigenError("Name the command that runs the tests, such as: mvn test")
    root = Path(project).resolve()
    request = Request(root, [SettingsLayer("settings", dict(settings or {}))], dict(os.environ), shard)
    exit_code = 0

    def run_tests(jvm_args: list[str]) -> Extent:
        nonlocal exit_code
        argv, environment = attach([_find(command[0], root), *command[1:]], os.environ, jvm_args, shard)
        exit_code = process.run_attached(argv, cwd=root, env=environment, stdout=stdout)
        return Extent.NARROWED if is_narrowed(command) else Extent.WHOLE

    def failure() -> str:
        return f"{command[0]} failed with exit code {exit_code}."

    try:
        with Daemon() as daemon:
            conclusion = simulation.simulate(request, run_tests, daemon, on_event)
    except AntigenError as error:
        if exit_code:
            raise CommandFailedError(f"{failure()}\n{error}") from error
        raise
    if exit_code:
        return replace(
            conclusion, exit_code=ExitCode.FAILED, message=f"{failure()}\n{conclusion.message}".strip()
        )
    if not conclusion.result.tests and not shard:
        if frameworks := " and ".join(conclusion.result.unsupported_tests):
            raise AntigenError(f"{command[0]} ran only {frameworks} tests, which Antigen does not score.")
        raise AntigenError(f"{command[0]} ran no test, so there is nothing to score. Check its test filter.")
    return conclusion


class CommandFailedError(AntigenError):
    """The test command failed, and left nothing to score."""

    exit_code = ExitCode.FAILED


def _find(program: str, root: Path) -> str:
    local = root / program
    if os.path.dirname(program):  # noqa: PTH120 - a Path forgets the ./
        # On Windows ./gradlew means gradlew.bat, which `which` knows of a path only from Python 3.12.
        extensions = os.environ.get("PATHEXT", "").split(os.pathsep)
        names = [f"{local}{extension}" for extension in (*extensions, "")]
    else:
        names = [program]
    if found := next(filter(None, map(shutil.which, names)), None):
        return str(Path(found).absolute())
    if local.is_file():
        advice = f"Write ./{program}." if os.access(local, os.X_OK) else f"Run: chmod +x {program}"
        raise AntigenError(f"Cannot run {program} like that. {advice}")
    raise AntigenError(f"Cannot run {program}: there is no such program.")
