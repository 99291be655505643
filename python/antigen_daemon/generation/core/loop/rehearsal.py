"""A run that uses up no attempt, for a generator that learns from the server's answers."""

from dataclasses import dataclass

from antigen_daemon.generation.core.contracts.budget import StoppedError
from antigen_daemon.generation.core.contracts.generator import Draft, Files
from antigen_daemon.generation.core.gate.gate import Gate
from antigen_daemon.generation.core.gate.screening import check_build
from antigen_daemon.generation.core.jobs.job import Job
from antigen_daemon.generation.core.loop.attempts import Bench
from antigen_daemon.model.events import Emit, Message
from antigen_daemon.model.exchange import Recording
from antigen_daemon.score.masking.masker import Masker
from antigen_daemon.score.naming import counted


@dataclass(frozen=True)
class Rehearsal:
    job: Job
    bench: Bench
    gate: Gate
    masker: Masker
    emit: Emit

    def __call__(self, files: Files) -> list[Recording]:
        """Failing tests and blocked requests are normal here."""
        if refused := check_build(self.bench.build(files), Draft(files), self.job, self.masker):
            raise StoppedError("\n".join(["A rehearsal could not run.", *refused.problems]))
        real = self.bench.run_once(files)
        run = self.gate.learn(real.run)
        self.gate.reach.learn_blocked(real.refusals)
        if real.unfinished:
            raise StoppedError(
                f"A rehearsal could not run. {self.gate.console.quote_reason(real.unfinished, 2000)}"
            )
        self.emit(Message(f"  rehearsed {counted(len(real.results), 'test')}"))
        return [trial.recording for trial in run.trials]
