"""What the agent is asked to replay, and what it saw. The proto file explains each field."""

from dataclasses import dataclass
from enum import StrEnum

from antigen_daemon.model.exchange import Failure, Request
from antigen_daemon.model.fault import Patch
from antigen_daemon.model.run import FileState

Replay = tuple[Patch, ...]

CONTROL: Replay = ()


@dataclass(frozen=True, slots=True)
class Batch:
    replays: tuple[Replay, ...]
    timeout_seconds: float


class Ending(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ABORTED = "aborted"
    TIMEOUT = "timeout"
    BLOCKED = "blocked"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Deviation:
    request: Request
    exchange: int | None = None
    after_delivery: bool = False
    follower: str = ""


@dataclass(frozen=True, slots=True)
class ReplayReport:
    ending: Ending
    delivered: bool = False
    failure: Failure | None = None
    deviations: tuple[Deviation, ...] = ()
    detail: str = ""
    follower: str = ""
    seconds: float = 0.0
    setup_problem: str = ""
    changed_files: tuple[FileState, ...] = ()
