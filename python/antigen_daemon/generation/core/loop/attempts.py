"""Generate, build, test, metatest, and back to generate with feedback."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from antigen_daemon.config.model import Config
from antigen_daemon.generation.core.contracts.budget import Budget
from antigen_daemon.generation.core.contracts.evidence import Build, RealRun
from antigen_daemon.generation.core.contracts.generator import Draft, Files, Generator, Lesson
from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.generation.core.gate.assessment import Advice, Assessment, Attempt, stalled
from antigen_daemon.generation.core.gate.gate import Gate
from antigen_daemon.generation.core.gate.independence import disclosed
from antigen_daemon.generation.core.gate.screening import check_build, check_files
from antigen_daemon.generation.core.gate.wording import section
from antigen_daemon.generation.core.jobs.job import Job
from antigen_daemon.generation.core.loop.events import AttemptEnded, AttemptStarted, StageStarted
from antigen_daemon.model.events import Emit
from antigen_daemon.score.masking.masker import Masker

# Gets the attempt's number, its files and what the gate made of them.
Advise = Callable[[int, Files, Assessment], Advice]


class Bench(Protocol):
    def prepare(self) -> None:
        """Starts what a build and a run will need, so that their start hides behind the writing."""
        ...

    def build(self, files: Files) -> Build: ...

    def run(self, files: Files) -> Sequence[RealRun]:
        """Runs what was built and, if that was clean, runs it again. The first run has the replays."""
        ...

    def run_once(self, files: Files) -> RealRun:
        """Runs what was built, with no replays."""
        ...


@dataclass(frozen=True)
class Loop:
    config: Config
    job: Job
    generator: Generator
    bench: Bench
    gate: Gate
    advise: Advise
    budget: Budget
    masker: Masker
    emit: Emit

    def attempts(self) -> Iterator[Attempt]:
        batch, limit = self.job.batch, self.config.max_retries
        made: list[Attempt] = []
        for number in range(1, limit + 1):
            self.emit(AttemptStarted(batch.name, number, limit))
            spent = self.budget.spent
            self.emit(StageStarted(Stage.GENERATE))
            self.bench.prepare()
            draft = self.generator.write(batch, [self._lesson(each) for each in made])
            same = next((each for each in made if _same(each.draft, draft)), None)
            assessment, log = (same.assessment, "") if same else self._assess(draft)
            advice = same.advice if same else self.advise(number, draft.files, assessment)
            made.append(
                Attempt(batch.name, number, draft, assessment, advice, self.budget.spent - spent, log)
            )
            self.emit(AttemptEnded(made[-1].summary))
            yield made[-1]
            if made[-1].finished or (same and assessment.accepted) or stalled(made):
                return

    def _assess(self, draft: Draft) -> tuple[Assessment, str]:
        if refused := check_files(draft, self.job):
            return refused, ""
        self.emit(StageStarted(Stage.BUILD))
        build = self.bench.build(draft.files)
        if refused := check_build(build, draft, self.job, self.masker):
            return refused, build.log
        self.emit(StageStarted(Stage.TEST))
        runs = self.bench.run(draft.files)
        log = "".join([build.log, *(run.log for run in runs)])
        leaks = tuple(dict.fromkeys(leak for run in runs for leak in run.leaks))
        assessment = self.gate.check_runs(runs) or self.gate.check_faults(replace(runs[0], leaks=leaks))
        return replace(assessment, leaks=leaks), log

    def _lesson(self, attempt: Attempt) -> Lesson:
        found, advice = attempt.assessment, attempt.advice
        taken = section(
            "A person has written or edited these files, so theirs were used in place of yours. "
            "Put your tests in files with other names:",
            self.job.place.stand_ins(attempt.draft.files),
        )
        feedback = "\n\n".join([*found.problems, *taken, *advice.wanted, *found.advice, *advice.remarks])
        run = disclosed(found.run, self.config.validation.feedback) if found.run else None
        return Lesson(attempt.draft.files, feedback, run, found.leaks)


def _same(one: Draft, other: Draft) -> bool:
    return replace(one, notes=()) == replace(other, notes=())
