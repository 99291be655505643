"""What Antigen adds to a build. Times are medians of whole commands, with a warm Gradle daemon."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import sleep

import psutil

from benchmarks import api
from benchmarks.measure import ANTIGEN, LARGE_SPEC, NO_DATA, medians, replay
from benchmarks.suites import write_suite
from tests.support import jvm, trading
from tests.support.data import FIXTURES
from tests.support.gradle import GRADLEW, gradle_command, read_result
from tests.support.processes import Mark

FLAG = "-DrunWithAntigen=true"
PLAIN = ("test", "--rerun")


def added_time(folder: Path) -> Iterator[str]:
    """What the flag adds to `gradlew test`, against the same suite's replays with nothing cached."""
    with api.serve() as env:
        for tests in 100, 470:
            project = _project(folder / f"suite-{tests}", "gpath", tests)
            plain, flagged = medians(_build(project, env, *PLAIN), _build(project, env, "test", FLAG))
            replays = read_result(project)["timing"]["replays"]
            baseline = sum(replay(folder, "gpath", tests, baseline=True).times)
            yield (
                f"{replays} replays add {flagged - plain:.1f} s to {plain:.1f} s; the baseline's take "
                f"{baseline:.0f} s, {baseline / (flagged - plain):.1f} times as long"
            )
        yield f"the daemon's peak memory at {replays} replays: {_peak_megabytes(project, env):.0f} MB"


def fixed_cost(folder: Path) -> Iterator[str]:
    """`gradlew test` on one test that makes one call."""
    project, bare = (_project(folder / name, "one_call", 1) for name in ("with", "without"))
    _remove_plugin(bare)
    with api.serve() as env:
        builds = _build(bare, env, *PLAIN), _build(project, env, *PLAIN), _build(project, env, "test", FLAG)
        without, off, on = medians(*builds, runs=7)
    yield f"no plugin {without:.2f} s; flag off {off:.2f} s; flag on {on:.2f} s, {on - off:.2f} s more"


def hidden_spec(folder: Path) -> Iterator[str]:
    """`gradlew test` with the flag on one of 1,000 tests, with OpenAI's 3 MB spec and with none."""
    if not LARGE_SPEC.exists():
        yield NO_DATA
        return
    projects = [_project(folder / name, "gpath", 1000) for name in ("with", "without")]
    (projects[0] / "antigen.yml").write_text(f"spec: {LARGE_SPEC}")
    with api.serve() as env:
        for work, options in ("nothing to compile", []), ("compiling first", ["--rerun-tasks"]):
            builds = (_build(project, env, "test", "--tests=*.test0", FLAG, *options) for project in projects)
            large, none = medians(*builds, runs=7)
            yield f"{work}: {large:.2f} s against {none:.2f} s"


def interfaces(folder: Path) -> Iterator[str]:
    """The example through the command line and from a Python program, on a project without the plugin."""
    project = trading.copy_project(folder)
    _remove_plugin(project)
    (project / "gradlew").symlink_to(GRADLEW)
    python = [sys.executable, "-c"]
    commands = {
        "antigen run": [ANTIGEN, "run", "--", "./gradlew", "test"],
        "simulate()": [
            *python,
            "import antigen_daemon as a; exit(a.simulate(['./gradlew', 'test']).exit_code)",
        ],
        "antigen generate": [ANTIGEN, "generate"],
        "generate()": [*python, "import antigen_daemon as a; exit(not a.generate().success)"],
    }
    with trading.start_server(folder) as server:
        actions = [partial(_afresh, project, _command(project, server.env, c)) for c in commands.values()]
        yield "; ".join(
            f"{name} {taken:.1f} s" for name, taken in zip(commands, medians(*actions), strict=True)
        )


def generation(folder: Path) -> Iterator[str]:
    """`generateAITests` with the `spec` generator on the example, against `gradlew test` on its own suite."""
    project = trading.copy_project(folder)
    timings = []
    with trading.start_server(folder) as server:

        def generate() -> None:
            _afresh(project, _build(project, server.env, "generateAITests"))
            timings.append(read_result(project)["timing"])

        plain, generating = medians(_build(project, server.env, *PLAIN), generate)
    # The median after the warm-up, as for the whole command.
    timing = sorted(timings[1:], key=lambda each: each["replay_seconds"])[(len(timings) - 1) // 2]
    rest = generating - timing["replay_seconds"]
    yield (
        f"{generating:.1f} s, of which {timing['replays']} replays take {timing['replay_seconds']:.1f} s; "
        f"the rest is {rest / plain:.1f} times the plain run's {plain:.1f} s"
    )


def example(folder: Path) -> Iterator[str]:
    """`gradlew test` on the example, and on ten copies of its suite."""
    project = trading.copy_project(folder)
    sources = project / "src/test/java"
    with trading.start_server(folder) as server:
        for copies in 1, 10:
            for number in range(1, copies):
                for file in shutil.copytree(sources / "trading", sources / f"trading{number}").iterdir():
                    file.write_bytes(
                        file.read_bytes().replace(b"package trading", b"package trading%d" % number)
                    )
            plain, flagged = medians(
                _build(project, server.env, *PLAIN), _build(project, server.env, "test", FLAG)
            )
            result = read_result(project)
            size = f"{len(result['tests'])} tests, {result['timing']['replays']} replays"
            yield f"{size}: {flagged:.1f} s with the flag, {plain:.1f} s without"


def maven(folder: Path) -> Iterator[str]:
    """`mvn test` under `antigen run` and alone."""
    command = ["mvn", "-B", "-q", "test"]
    antigen = [ANTIGEN, "run", "--"]
    with api.serve() as env:
        for tests in 20, 200:
            project = _project(folder / f"suite-{tests}", "gpath", tests)
            plain, under = medians(_command(project, env, command), _command(project, env, antigen + command))
            yield f"{read_result(project)['timing']['replays']} replays: {under:.1f} s against {plain:.1f} s"


def _project(folder: Path, style: str, tests: int) -> Path:
    shutil.copytree(FIXTURES / "plugin/single", folder, ignore=shutil.ignore_patterns("src", "*.y*ml"))
    write_suite(folder, style, tests)
    return folder


def _remove_plugin(project: Path) -> None:
    script = project / "build.gradle.kts"
    lines = script.read_text().splitlines(keepends=True)
    script.write_text("".join(line for line in lines if "io.antigen" not in line))


def _afresh(project: Path, action: Callable[[], object]) -> None:
    action()
    for made in ".antigen", "src/test/java/generated":
        shutil.rmtree(project / made, ignore_errors=True)


def _build(project: Path, env: Mapping[str, str], *arguments: str) -> Callable[[], object]:
    return _command(project, env, gradle_command(*arguments))


def _command(project: Path, env: Mapping[str, str], command: list[str]) -> Callable[[], object]:
    return lambda: jvm.checked(command, cwd=project, env={**os.environ, **env})


def _peak_megabytes(project: Path, env: Mapping[str, str]) -> float:
    mark, peak = Mark(), 0
    with ThreadPoolExecutor() as pool:
        build = pool.submit(_build(project, {**env, **mark.env}, "test", FLAG))
        daemons = []
        while not build.done():
            daemons = daemons or mark.processes("antigen_daemon.serve")
            with suppress(psutil.Error):
                peak = max([peak, *(daemon.memory_info().rss for daemon in daemons)])
            sleep(0.02)
    return peak / 2**20
