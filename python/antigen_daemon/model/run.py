"""What became of each test and each of its faults."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from antigen_daemon.model.exchange import Failure, Recording
from antigen_daemon.model.plan import HarmlessChange, Plan, PlannedFault


class Verdict(StrEnum):
    CAUGHT = "caught"
    ESCAPED = "escaped"
    INCONCLUSIVE = "inconclusive"
    NOT_REACHED = "not_reached"


class Doubt(StrEnum):
    """Why a verdict is inconclusive."""

    DIVERGED = "diverged"
    TIMEOUT = "timeout"
    UNDELIVERED = "undelivered"
    UNREPLAYABLE = "unreplayable"
    SIGNATURE = "signature"
    ERROR = "error"


class Status(StrEnum):
    SCORED = "scored"
    FAILED = "failed"
    SKIPPED = "skipped"
    EXCLUDED = "excluded"
    NO_TRAFFIC = "no_traffic"
    UNREPLAYABLE = "unreplayable"


@dataclass(frozen=True, slots=True)
class FileState:
    """What a test can read of a path, and a fault can change."""

    path: str
    aspect: str  # its content, its existence or its listing


@dataclass(frozen=True, slots=True)
class Outcome:
    """One test's verdict on one fault."""

    planned: PlannedFault
    verdict: Verdict
    doubt: Doubt | None = None
    failure: Failure | None = None  # how it was caught; not yet masked
    detail: str = ""  # more about the doubt; not yet masked
    changed_files: tuple[FileState, ...] = ()  # of an escape: what the fault left different


@dataclass(frozen=True, slots=True)
class Trial:
    """One test, from its recording to its verdicts."""

    recording: Recording
    status: Status
    reason: str | None = None  # not yet masked
    plan: Plan = field(default_factory=Plan)
    outcomes: tuple[Outcome, ...] = ()
    brittle: tuple[HarmlessChange, ...] = ()


@dataclass(frozen=True, slots=True)
class Shard:
    index: int  # counted from 1
    count: int


@dataclass(frozen=True, slots=True)
class Run:
    """Everything that one simulation learnt, over all its JVMs."""

    trials: tuple[Trial, ...]
    replays: int = 0
    replay_seconds: float = 0.0
    notices: tuple[str, ...] = ()  # for the user
    lost: tuple[str, ...] = ()  # JVMs that died; any entry fails every gate
    shard: Shard | None = None
    narrowed: bool = False  # only some of the project's tests were asked for
    # How many tests passed in each framework that Antigen does not score, by JUnit Platform engine id.
    unsupported_tests: Mapping[str, int] = field(default_factory=dict)
