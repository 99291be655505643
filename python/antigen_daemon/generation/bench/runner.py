"""One JVM that runs tests under the agent."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from antigen_daemon.config.duration import format_duration
from antigen_daemon.gen import antigen_pb2 as pb
from antigen_daemon.generation.bench import java
from antigen_daemon.generation.core.contracts.evidence import RealRun, TestResult
from antigen_daemon.generation.core.guard.confinement import Confinement
from antigen_daemon.generation.core.toolchain.setup import TestSetup
from antigen_daemon.model.events import Emit
from antigen_daemon.model.exchange import RealResult
from antigen_daemon.project import Project
from antigen_daemon.replay.report import Batch, ReplayReport
from antigen_daemon.simulation.convert import RESULTS
from antigen_daemon.simulation.session import Host, Simulation, TestKey
from antigen_daemon.system import process

_SHOWN_STDERR = 1500


@dataclass(frozen=True)
class Rig:
    """What all the JVMs of one generation run share."""

    project: Project
    setup: TestSetup
    host: Host
    scratch: Path
    emit: Emit
    cancel: Event


class _Stoppable(Simulation):
    """It keeps the deadline itself, since nothing waits for its JVM during the second real run."""

    deadline: process.Deadline
    stopped = False
    late = False

    def next_replays(self, key: TestKey, reports: Sequence[ReplayReport]) -> Batch | None:
        self.late |= bool(reports) and self.deadline.passed
        while (batch := super().next_replays(key, reports)) and (self.stopped or self.late):
            reports = ()
        return batch


class TestJvm:
    """It starts at once, and waits for its one run. Its class folders must exist, and may still be empty."""

    __test__ = False  # for pytest

    def __init__(
        self,
        rig: Rig,
        folders: Sequence[str],
        environment: Mapping[str, str],
        confinement: Confinement | None = None,
        flags: Sequence[str] = (),
        ahead: bool = False,
    ) -> None:
        self._rig = rig
        self._folders = folders
        self._confinement = confinement
        self._timeouts = rig.project.config.timeouts
        self._results: tuple[TestResult, ...] | None = None
        self._reported = Event()
        authorize = confinement.authorize if confinement else None
        self._simulation = _Stoppable(rig.project, rig.emit, authorize=authorize)
        self._deadline = self._simulation.deadline = process.Deadline(0)
        setup = rig.setup
        properties = {**setup.system_properties, "allure.results.directory": str(rig.scratch / "allure")}
        arguments = ["-ea", *setup.jvm_args, *(f"-D{name}={value}" for name, value in properties.items())]
        with ExitStack() as stack:
            agent = stack.enter_context(rig.host.attach(self._simulation))
            self._jvm = stack.enter_context(
                java.started(
                    setup,
                    [*agent, *flags, *arguments],
                    [*folders, *setup.runtime_classpath],
                    ["RunMain", "ahead"] if ahead else ["RunMain"],
                    cwd=Path(setup.working_dir or rig.project.root),
                    env=environment,
                    on_line=self._read,
                )
            )
            self._open = stack.pop_all()

    def close(self) -> None:
        self._open.close()
        self._simulation.close()

    def test(self, left_out: Collection[str], replay: bool) -> None:
        """Returns when the real tests have ended, in whatever way. Replays may still be under way."""
        self._simulation.replays = replay
        self._deadline.reset(self._timeouts.test.total_seconds())
        self._jvm.feed(java.request_line(pb.TestRequest(class_folders=self._folders, left_out=left_out)))
        self._jvm.wait(self._deadline, self._rig.cancel, until=self._reported)
        if not self._reported.is_set():
            self._open.close()

    @property
    def passed(self) -> bool:
        if self._results is None or (self._confinement and self._confinement.refusals):
            return False
        return all(test.result is not RealResult.FAILED for test in self._results)

    def skip_replays(self) -> None:
        self._simulation.stopped = True

    def finish(self, title: str) -> RealRun:
        self._jvm.wait(self._deadline, self._rig.cancel)
        self._open.close()
        return self._evidence(title, self._jvm.completed())

    def _read(self, line: str) -> None:
        if self._results is not None or (report := java.report_in(line)) is None:
            return
        self._results = tuple(
            TestResult(
                each.class_name,
                each.method,
                RESULTS[each.result],
                each.message,
                each.location,
                tuple(each.tags),
            )
            for each in pb.TestReport.FromString(report).results
        )
        if self._confinement and not self.passed:
            self.skip_replays()
        self._reported.set()
        self._deadline.reset(self._timeouts.metatest.total_seconds())

    def _evidence(self, title: str, done: process.Completed) -> RealRun:
        unfinished = replays_unfinished = ""
        if self._results is None and done.timed_out:
            unfinished = (
                f"The tests did not end within timeouts.test ({format_duration(self._timeouts.test)})."
            )
        elif self._results is None:
            said = done.stderr.strip()[-_SHOWN_STDERR:].partition("\n")[2] or done.stderr.strip()
            unfinished = f"The test JVM ended early, with exit code {done.exit_code}:\n{said}"
        elif done.timed_out or self._simulation.late:
            limit = format_duration(self._timeouts.metatest)
            replays_unfinished = f"The replays did not end within timeouts.metatest ({limit})."
        results = self._results or ()
        log = java.log_of(title, done.stdout, done.stderr)
        log += "".join(
            f"{test.result} {test.name} {test.location} {test.message}".rstrip() + "\n" for test in results
        )
        refusals = tuple(self._confinement.refusals) if self._confinement else ()
        return RealRun(self._simulation.finish(), results, refusals, unfinished, replays_unfinished, log)
