"""Generation, for `antigen generate` and for Python programs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Event

from antigen_daemon.generation import command
from antigen_daemon.generation.core.contracts.options import Options
from antigen_daemon.generation.core.contracts.result import GenerationResult
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.model.events import Emit
from antigen_daemon.serve.server import Daemon


def generate(
    spec: str | Path | None = None,
    project: str | Path = ".",
    requirements: Sequence[str] = (),
    *,
    settings: Mapping[str, object] | None = None,
    requirements_file: str | Path | None = None,
    gaps: bool = False,
    dry_run: bool = False,
    accept_best: bool = False,
    on_event: Emit = lambda event: None,
    cancel: Event | None = None,
) -> GenerationResult:
    """Writes a suite for a Gradle or Maven project, proves it, and lands it.

    Paths are from the project folder. `settings` has the keys of antigen.yml and overrides it. Raises
    AntigenError for bad usage, config or environment; a suite that the gate refuses is a result.
    """
    root = Path(project).resolve()
    given = {"spec": spec and str(spec), "requirements": requirements}
    values = {**(settings or {}), **{key: value for key, value in given.items() if value}}
    loaded = load_project(root, [SettingsLayer("options", values)], dict(os.environ))
    options = Options(root / requirements_file if requirements_file else None, gaps, dry_run, accept_best)
    with Daemon() as daemon:
        return command.generate(loaded, options, None, daemon, on_event, cancel or Event())
