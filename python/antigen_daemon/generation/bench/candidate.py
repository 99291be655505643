"""Builds and runs the candidates of one batch."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing

from antigen_daemon.generation.bench import java
from antigen_daemon.generation.bench.cleanup import ServerDataGuard
from antigen_daemon.generation.bench.compiler import Compiler
from antigen_daemon.generation.bench.runner import Rig, TestJvm
from antigen_daemon.generation.core.contracts.budget import StoppedError
from antigen_daemon.generation.core.contracts.evidence import Build, RealRun
from antigen_daemon.generation.core.contracts.generator import Files
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.guard.address import base_url_of
from antigen_daemon.generation.core.guard.confinement import BeyondTests, Confinement
from antigen_daemon.generation.core.guard.environment import for_candidate
from antigen_daemon.generation.core.jobs.job import Job
from antigen_daemon.generation.core.jobs.placement import class_names
from antigen_daemon.generation.core.loop.events import StageStarted
from antigen_daemon.generation.preflight import api_problem
from antigen_daemon.generation.workspace import fill

# These make about 30,000 replays, from which on the optimising JIT pays off.
_FEW_OPERATIONS = 200


class CandidateBench:
    def __init__(self, rig: Rig, job: Job, beyond_tests: BeyondTests, data_guard: ServerDataGuard) -> None:
        project = rig.project
        self._rig = rig
        self._data_guard = data_guard
        self._policies: dict[TestJvm, Confinement] = {}
        self._job = job
        self._beyond_tests = beyond_tests
        self._classes = rig.scratch / "classes"
        self._classes.mkdir(parents=True, exist_ok=True)
        self._environment = for_candidate(project.environment, project.config.variables, base_url_of(project))
        self._compiler = Compiler(rig, self._environment)
        self._ready: TestJvm | None = None

    def prepare(self) -> None:
        self._compiler.start()
        self._ready = self._ready or self._jvm(ahead=True)

    def close(self) -> None:
        self._compiler.close()
        if self._ready:
            self._ready.close()

    def build(self, files: Files) -> Build:
        self.prepare()
        place = self._job.place
        folder, sources = self._rig.scratch / "sources" / self._job.source_folder, place.as_landed(files)
        fill(folder, sources)
        # The folder itself stays, as a JVM that is starting has it on its class path.
        for entry in self._classes.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        paths = {name: folder / name for name in sources}
        return self._compiler.compile(paths, self._classes, self._class_names(place.earlier))

    def run(self, files: Files) -> Sequence[RealRun]:
        """Replays send no request, so the second real run need not wait for those of the first."""
        validating = self._rig.project.config.validation.enabled
        later: list[RealRun] = []
        with closing(self._take_ready()) as first:
            first.test(self._bystanders(files), replay=validating)
            if first.passed:
                later.append(self._without_replays(self._jvm(ahead=False), files, "second run"))
                if not later[0].clean:
                    first.skip_replays()
                elif validating:
                    self._rig.emit(StageStarted(Stage.METATEST))
            runs = [self._finish_run(first, "first run"), *later]
        self._stop_if_api_is_gone(runs[-1])
        return runs

    def run_once(self, files: Files) -> RealRun:
        with closing(self._take_ready()) as jvm:
            self.prepare()  # Another run always follows.
            real = self._without_replays(jvm, files, "rehearsal")
        self._stop_if_api_is_gone(real)
        return real

    def _without_replays(self, jvm: TestJvm, files: Files, title: str) -> RealRun:
        with closing(jvm):
            jvm.test(self._bystanders(files), replay=False)
            return self._finish_run(jvm, title)

    def _finish_run(self, jvm: TestJvm, title: str) -> RealRun:
        return self._data_guard.clean_up(self._policies.pop(jvm), jvm.finish(title))

    def _bystanders(self, files: Files) -> list[str]:
        place = self._job.place
        return self._class_names(place.neighbours - set(place.stand_ins(files)))

    def _stop_if_api_is_gone(self, real: RealRun) -> None:
        """No writer can fix that."""
        if not real.clean and (problem := api_problem(self._rig.project)):
            raise StoppedError(problem)

    def _take_ready(self) -> TestJvm:
        ready, self._ready = self._ready, None
        return ready or self._jvm(ahead=False)

    def _jvm(self, ahead: bool) -> TestJvm:
        rig = self._rig
        policy = self._data_guard.create_policy(self._beyond_tests)
        # One that is started ahead may get the replays.
        lasting = ahead and len(self._job.batch.operations) > _FEW_OPERATIONS
        flags = [] if lasting else java.short_lived(rig.setup.jvm_args, self._environment)
        jvm = TestJvm(rig, [str(self._classes)], self._environment, policy, flags, ahead)
        self._policies[jvm] = policy
        return jvm

    def _class_names(self, files: Iterable[str]) -> list[str]:
        return class_names(self._job.batch.package, files)
