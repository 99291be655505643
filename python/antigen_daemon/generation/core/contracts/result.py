"""What generation tells its caller."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from antigen_daemon.errors import ExitCode
from antigen_daemon.score.model import ResultAttempt, ResultRuling


class Stage(StrEnum):
    """How far an attempt got, in order."""

    GENERATE = "generate"
    BUILD = "build"
    TEST = "test"
    METATEST = "metatest"
    ACCEPTED = "accepted"


@dataclass(frozen=True)
class RemainingRecord:
    """A record that generation created, and that is not known to be deleted."""

    operation: str  # that created it
    identifier: str  # empty if the response had none, as is `path`
    path: str
    reason: str


@dataclass(frozen=True)
class GenerationResult:
    exit_code: ExitCode
    message: str
    generated_files: tuple[Path, ...] = ()
    attempts: tuple[ResultAttempt, ...] = ()
    rulings: tuple[ResultRuling, ...] = ()
    detection_rate: float | None = None  # invariants apart
    invariant_rate: float | None = None  # the held-out score
    cost_usd: float = 0.0
    remaining_records: tuple[RemainingRecord, ...] = ()

    @property
    def success(self) -> bool:
        return self.exit_code is ExitCode.OK
