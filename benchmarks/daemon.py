"""What the Python side costs by itself."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from antigen_daemon.generation.core.contracts.generator import Batch
from antigen_daemon.generation.core.jobs.scope import select
from antigen_daemon.generation.generators.spec import SpecGenerator
from antigen_daemon.load.project import SettingsLayer, load_project
from antigen_daemon.openapi.resources import Resources
from antigen_daemon.project import Project
from antigen_daemon.report.publish import publish
from benchmarks.api import letters
from benchmarks.measure import ANTIGEN, LARGE_SPEC, NO_DATA, medians, seconds
from tests.support import jvm
from tests.support.data import CORPUS
from tests.support.gradle import read_result
from tests.support.runs import large_run, project_in


def large_spec(folder: Path) -> Iterator[str]:
    """Loading a project whose spec is OpenAI's 3 MB document; the median of three."""
    if not LARGE_SPEC.exists():
        yield NO_DATA
        return
    (loading,) = medians(partial(_load, folder, LARGE_SPEC))
    yield f"{loading:.2f} s"


def spec_generator(folder: Path) -> Iterator[str]:
    """Writing one draft for Gitea's operations in scope, with no server, and for ten copies of them; the
    median of three."""
    source = CORPUS / "gitea.json"
    if not source.exists():
        yield NO_DATA
        return
    document = json.loads(source.read_bytes())
    paths = {
        f"/{letters(copy)}{path}": item for copy in range(10) for path, item in document["paths"].items()
    }
    (folder / "tenfold.json").write_text(json.dumps(document | {"paths": paths}))
    for spec in source, folder / "tenfold.json":
        project = _load(folder, spec)
        (taken,) = medians(partial(_draft, project))
        yield f"{len(project.spec.operations)} operations: {taken:.2f} s"


def _load(folder: Path, spec: Path) -> Project:
    return load_project(folder, [SettingsLayer("the benchmark", {"spec": str(spec)})])


def _draft(project: Project) -> None:
    scope = select(project.spec, Resources(project.spec), project.config)
    batch = Batch("all", "generated", tuple(operation.name for operation in scope.operations))
    SpecGenerator(project.spec, project.config, "http://localhost:1").write(batch, [])


def reports(folder: Path) -> Iterator[str]:
    """Scoring a made-up run and writing its reports, then commands on its result; one run each."""
    for faults in 20_000, 200_000:
        made, merged = folder / f"made-{faults}", folder / f"merged-{faults}"
        merged.mkdir()
        writing = seconds(
            partial(publish, large_run(faults // 40, faults), project_in(made), lambda event: None)
        )
        fault = read_result(made)["faults"][-1]["id"]
        times = [f"reports {writing:.1f} s"]
        for command in ["merge", made], ["explain", fault], ["baseline"]:
            times += [f"{command[0]} {seconds(partial(jvm.checked, [ANTIGEN, *command], cwd=merged)):.1f} s"]
        yield f"{faults} faults: {', '.join(times)}"


def cli_start(folder: Path) -> Iterator[str]:
    """The whole command; the median of nine."""
    for argument in "version", "--help":
        (taken,) = medians(partial(jvm.checked, [ANTIGEN, argument], cwd=folder), runs=9)
        yield f"antigen {argument}: {taken:.3f} s"
