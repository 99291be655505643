"""One simulation, shared by all the test JVMs of a project."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from itertools import count
from typing import Protocol

from antigen_daemon.model.events import Emit
from antigen_daemon.model.exchange import Exchange, RealResult, Recording, Request
from antigen_daemon.model.plan import Plan
from antigen_daemon.model.run import FileState, Run, Shard, Trial
from antigen_daemon.project import Project
from antigen_daemon.replay.report import Batch, ReplayReport
from antigen_daemon.replay.schedule import Steps, try_test
from antigen_daemon.replay.shared_files import withdraw_shared_escapes
from antigen_daemon.report.shelf import Shelf
from antigen_daemon.simulation.progress import Progress
from antigen_daemon.system.logs import log
from antigen_daemon.system.memory import free_bodies

TestKey = tuple[int, str]
# Gets a real request and the exchanges that ended since the last; returns why it may not be sent, or None.
Authorize = Callable[[Request, Sequence[Exchange]], str | None]


class _Schedule:
    """One test's way through its replays. `step` is the batch that is due, and in the end the trial."""

    def __init__(self, steps: Steps[Trial]) -> None:
        self._steps = steps
        self._handed_out = False
        self.step = self._take(lambda: next(steps))

    def advance(self, reports: Sequence[ReplayReport]) -> Batch | Trial:
        if self._handed_out and isinstance(self.step, Batch):
            self.step = self._take(lambda: self._steps.send(reports))
        self._handed_out = True
        return self.step

    def finish(self) -> Trial:
        while isinstance(step := self.advance(()), Batch):
            pass
        return step

    @staticmethod
    def _take(resume: Callable[[], Batch]) -> Batch | Trial:
        try:
            return resume()
        except StopIteration as done:
            trial: Trial = done.value
            return trial


class Simulation:
    """Each JVM calls in order; different JVMs may call at once."""

    def __init__(
        self,
        project: Project,
        emit: Emit,
        *,
        authorize: Authorize | None = None,
        shard: Shard | None = None,
    ) -> None:
        self.project = project
        self.authorize = authorize
        self.shard = shard
        self.recordings: dict[TestKey, Recording] = {}
        self.replays = True  # May be unset until the first recording.
        self._progress = Progress(emit)
        self._planner = ThreadPoolExecutor(1, "planner")
        self._jvm_numbers = count(1)
        self._running: dict[int, int] = {}
        self._schedules: dict[TestKey, Future[_Schedule]] = {}
        self._notices: list[str] = []
        self._unsupported_tests: dict[int, dict[str, int]] = {}
        self._reader_jvms: dict[FileState, set[int]] = {}
        self._error: Exception | None = None

    @property
    def pids(self) -> list[int]:
        """Of the JVMs that have joined and not left."""
        return list(self._running.values())

    def join(self, pid: int) -> int:
        jvm = next(self._jvm_numbers)
        self._running[jvm] = pid
        log.debug("joined", jvm=jvm, pid=pid)
        return jvm

    def record(self, key: TestKey, recording: Recording) -> None:
        self.recordings[key] = recording
        # Planning on another thread lets the next real test start at once.
        self._schedules[key] = self._planner.submit(self._schedule, recording)

    def next_replays(self, key: TestKey, reports: Sequence[ReplayReport]) -> Batch | None:
        self._progress.advance(reports)
        step = self._schedules[key].result().advance(reports)
        return step if isinstance(step, Batch) else None

    def record_file_reads(self, jvm: int, files: Sequence[FileState]) -> None:
        for file in files:
            self._reader_jvms.setdefault(file, set()).add(jvm)

    def leave(self, jvm: int, notices: Sequence[str], unsupported_tests: Mapping[str, int]) -> None:
        self._running.pop(jvm, None)
        log.debug("left", jvm=jvm)
        self._notices += notices
        self._unsupported_tests[jvm] = dict(unsupported_tests)

    def fail(self, error: Exception) -> None:
        """A JVM's call went wrong here. Its tests carry on, but a score without them would not be true."""
        self._error = self._error or error

    def finish(self, narrowed: bool = False) -> Run:
        """Call it when the JVMs have ended. What they left undone is inconclusive."""
        self._planner.shutdown()
        if self._error:
            raise self._error
        unsupported_tests: Counter[str] = Counter()
        for counts in self._unsupported_tests.values():
            unsupported_tests.update(counts)
        return Run(
            trials=tuple(
                withdraw_shared_escapes(schedule.result().finish(), jvm, self._reader_jvms)
                for (jvm, _), schedule in self._schedules.items()
            ),
            replays=self._progress.replays,
            replay_seconds=self._progress.seconds,
            notices=tuple(dict.fromkeys(self._notices)),
            lost=tuple(
                f"The test JVM with process id {pid} ended before Antigen was done with it."
                for pid in self.pids
            ),
            shard=self.shard,
            narrowed=narrowed,
            unsupported_tests=dict(unsupported_tests),
        )

    def close(self) -> None:
        """Drops what is still to plan, which would keep a cancelled run alive."""
        self._planner.shutdown(wait=False, cancel_futures=True)

    def _schedule(self, recording: Recording) -> _Schedule:
        # Imported here so that the tests' start does not wait for it.
        from antigen_daemon.plan.planner import plan_test

        passed = recording.result is RealResult.PASSED
        plan = plan_test(recording, self.project, faults=self.replays) if passed else Plan()
        free_bodies(sum(len(each.response.body) for each in recording.exchanges if each.response))
        log.debug("planned", test=recording.name, exchanges=len(recording.exchanges), faults=len(plan.faults))
        schedule = _Schedule(try_test(recording, plan))
        if isinstance(schedule.step, Batch):
            self._progress.expect(len(plan.faults) + len(plan.harmless) + 2)
        return schedule


class Host(Protocol):
    shelf: Shelf

    def attach(self, simulation: Simulation) -> AbstractContextManager[list[str]]:
        """Gives the arguments with which a JVM joins the simulation."""
