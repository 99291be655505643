"""A simulation from the settings to the reports, whoever runs the tests."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from enum import Enum, auto
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from antigen_daemon.errors import AntigenError, CancelledError
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.load.reports import salvage_reports
from antigen_daemon.model.events import Emit
from antigen_daemon.model.run import Shard
from antigen_daemon.project import Project
from antigen_daemon.report.shelf import Shelf
from antigen_daemon.simulation.session import Host, Simulation

if TYPE_CHECKING:
    from antigen_daemon.report.publish import Conclusion


class Extent(Enum):
    """How much of the project's suite a build ran."""

    WHOLE = auto()
    NARROWED = auto()
    NOTHING = auto()  # its test tasks were skipped, or have no sources


@dataclass(frozen=True)
class Request:
    root: Path
    layers: Sequence[SettingsLayer]
    environment: Mapping[str, str]
    shard: str | None = None
    report_path: Path | None = None


def simulate(
    request: Request, run_tests: Callable[[list[str]], Extent], host: Host, emit: Emit
) -> "Conclusion":
    """`run_tests` gets the arguments for the test JVMs."""
    project = _load_and_withdraw_reports(request, host.shelf)
    shard = parse_shard(request.shard) if request.shard else None
    with closing(Simulation(project, emit, shard=shard)) as simulation:
        with host.attach(simulation) as jvm_args, ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(_load_the_rest)
            try:
                extent = run_tests(jvm_args)
            except (CancelledError, KeyboardInterrupt):
                _end_orphans(simulation, jvm_args)
                raise
        run = simulation.finish(narrowed=extent is Extent.NARROWED)

    from antigen_daemon.report.publish import Conclusion, has_gate, publish
    from antigen_daemon.score.model import Result

    if extent is Extent.NOTHING and not has_gate(project):
        return Conclusion(Result())
    return publish(run, project, emit, request.report_path, shelf=host.shelf)


def parse_shard(text: str) -> Shard:
    match = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise AntigenError(f'The shard "{text}" is not valid. Write 2/4 for the second of four.')
    return Shard(int(match[1]), int(match[2]))


def _load_and_withdraw_reports(request: Request, shelf: Shelf) -> Project:
    """From here on no old report can pass for a new one, whatever happens next."""
    try:
        project = load_project(request.root, request.layers, request.environment)
    except AntigenError:
        with suppress(AntigenError):
            shelf.clear(request.root, salvage_reports(request.root, request.layers), request.report_path)
        raise
    shelf.clear(project.root, project.config.reports, request.report_path)
    return project


def _end_orphans(simulation: Simulation, jvm_args: Sequence[str]) -> None:
    """Gradle's test JVMs run on when Gradle is killed."""
    from antigen_daemon.system.orphans import end_jvms

    end_jvms(simulation.pids, next(each for each in jvm_args if each.startswith("-javaagent:")))


def _load_the_rest() -> None:
    """What the tests need not wait for loads while their JVM starts."""
    import_module("antigen_daemon.plan.planner")
    import_module("antigen_daemon.report.publish")
    import_module("antigen_daemon.report.rendering").compile_templates()
