"""Ways of taking a figure."""

import os
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from antigen_daemon.load.project import load_project
from antigen_daemon.model.run import Status, Verdict
from antigen_daemon.replay.report import Batch, ReplayReport
from antigen_daemon.serve.server import Daemon
from antigen_daemon.simulation.session import Simulation, TestKey
from antigen_daemon.system import process
from antigen_daemon.system.agent import JIT_OPTIONS
from benchmarks import api
from benchmarks.suites import write_suite
from tests.support import jvm
from tests.support.data import CORPUS

ANTIGEN = str(Path(sys.executable).with_name("antigen"))
LARGE_SPEC = CORPUS / "openai.yaml"
NO_DATA = "not run: set ANTIGEN_TEST_DATA"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians(*actions: Callable[[], object], runs: int = 3) -> list[float]:
    """Each action's median time, after one warm-up. They take turns, so that drift hits all alike."""
    rounds = [[seconds(action) for action in actions] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


@dataclass(frozen=True)
class Replays:
    times: list[float]
    verdicts: dict[tuple[str, str], Verdict]
    jvm_seconds: float

    @property
    def mean_ms(self) -> float:
        return 1000 * statistics.mean(self.times)

    @property
    def warm_ms(self) -> float:
        return 1000 * statistics.mean(self.times[len(self.times) // 2 :])


class _TimedSimulation(Simulation):
    times: list[float]

    def next_replays(self, key: TestKey, reports: Sequence[ReplayReport]) -> Batch | None:
        self.times += [report.seconds for report in reports]
        return super().next_replays(key, reports)


def replay(
    folder: Path,
    style: str,
    tests: int,
    *jvm_args: str,
    libraries: Sequence[str] = jvm.USUAL,
    path: str = "/orders/7",
    baseline: bool = False,
) -> Replays:
    """Simulates a suite under JUnit's console launcher, with a 512 MB heap.

    The baseline does what the earlier Antigen does: the whole test body again, with nothing cached or tuned.
    """
    folder /= str(len(list(folder.iterdir())))
    classpath = jvm.compile_java([write_suite(folder, style, tests, path)], folder, libraries)
    simulation = _TimedSimulation(load_project(folder), lambda event: None)
    simulation.times = []
    with api.serve() as env, Daemon() as daemon, daemon.attach(simulation) as agent:
        plain = [*(option for option in agent if option not in JIT_OPTIONS), "-Dantigen.caches=false"]
        command = jvm.launcher_command(classpath, jvm_args=[*(plain if baseline else agent), *jvm_args])
        elapsed = seconds(lambda: process.run(command, cwd=folder, env=os.environ | env))
    trials = simulation.finish().trials
    if [trial.status for trial in trials] != [Status.SCORED] * tests:
        raise SystemExit(f"Not every {style} test was scored: {[(t.status, t.reason) for t in trials][:3]}")
    verdicts = {(t.recording.name, o.planned.fault.id): o.verdict for t in trials for o in t.outcomes}
    return Replays(simulation.times, verdicts, elapsed)
