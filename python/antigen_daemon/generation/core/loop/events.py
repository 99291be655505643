"""What the loop says as it goes."""

from dataclasses import dataclass

from antigen_daemon.generation.core.contracts.result import Stage
from antigen_daemon.model.events import Event
from antigen_daemon.score.model import ResultAttempt


@dataclass(frozen=True)
class AttemptStarted(Event):
    batch: str
    number: int
    limit: int

    def text(self) -> str:
        return f"Attempt {self.number} of {self.limit}"


@dataclass(frozen=True)
class StageStarted(Event):
    stage: Stage

    def text(self) -> str:
        return f"  {self.stage}"


@dataclass(frozen=True)
class AttemptEnded(Event):
    attempt: ResultAttempt

    def text(self) -> str:
        attempt = self.attempt
        outcome = "accepted" if attempt.phase == Stage.ACCEPTED else f"sent back from {attempt.phase}"
        return f"  {outcome}: {attempt.summary}" + (f" (${attempt.cost_usd:.2f})" if attempt.cost_usd else "")
