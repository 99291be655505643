"""The result: what `antigen_result.json` holds, and every other report is a view of.

All its text is masked. Whatever can change while the verdicts stay the same belongs under `evidence` or
`timing`. Files of an earlier release must keep opening, so a new field needs a default.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from pydantic import JsonValue

from antigen_daemon.model.fault import Basis
from antigen_daemon.model.run import Doubt, Shard, Status, Verdict

FORMAT = 1
# The type of the entry that stands for all the faults of an operation that no passing test reached.
WHOLE_OPERATION = "operation"
# Marks a key of ServiceEvidence that means the same in every build.
ADDRESS_KEY_PREFIX = "address:"


class CaughtBy(StrEnum):
    ASSERTION = "assertion"
    EXCEPTION = "exception"


@dataclass(frozen=True, slots=True)
class Tally:
    """Faults by verdict. The rate is caught / (caught + escaped), and null when both are zero."""

    caught: int = 0
    escaped: int = 0
    inconclusive: int = 0
    not_reached: int = 0
    detection_rate: float | None = None


@dataclass(frozen=True, slots=True)
class Summary(Tally):
    by_basis: dict[Basis, Tally] = field(default_factory=dict)
    unscored_tests: dict[str, int] = field(default_factory=dict)  # passing ones, by cause
    status_only_responses: dict[str, int] = field(default_factory=dict)  # by cause


@dataclass(frozen=True, slots=True)
class ResultTest:
    name: str
    status: Status
    reason: str | None = None
    brittle: bool = False
    brittle_on: tuple[str, ...] = ()  # the harmless changes that it failed on
    evidence: str | None = None  # the reason in full, where it quotes this run's data
    module: str | None = None  # empty for the build's root; null where the result does not say
    unscored_cause: str | None = None  # only of a passing test
    unrecorded_client: str | None = None
    status_only_responses: dict[str, int] = field(default_factory=dict)  # by cause


@dataclass(frozen=True, slots=True)
class Encounter:
    """One test's verdict on one fault."""

    test: str
    verdict: Verdict
    reason: Doubt | None = None
    caught_by: CaughtBy | None = None
    hook: bool = False  # it met the fault only in a per-test hook
    location: str = ""  # where it failed, or else where it made the call


@dataclass(frozen=True, slots=True)
class Evidence:
    """The fault as `test` met it. Long values are cut short."""

    before: JsonValue = None
    after: JsonValue = None
    test: str = ""
    change: str = ""
    suggestion: str = ""  # RestAssured code to chain after .then()
    messages: dict[str, str] = field(default_factory=dict)  # by test: its failure, or more about its doubt
    # For `merge`: the verdicts of the faults that share this id because a path segment or map key is hidden.
    hidden_verdicts: dict[str, Verdict] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class NamedFault:
    """A fault as stored files name it."""

    id: str
    operation: str
    status: int
    field: str
    type: str
    variant: str | None


@dataclass(frozen=True, slots=True)
class ResultFault(NamedFault):
    basis: Basis
    verdict: Verdict
    evidence: Evidence = Evidence()
    tests: tuple[Encounter, ...] = ()
    reason: str | None = None  # why it was not reached
    might_catch: tuple[str, ...] = ()  # the unreplayable tests among `tests`, unless the fault is caught


@dataclass(frozen=True, slots=True)
class ResultFinding:
    """A real response that breaks the spec or an invariant."""

    operation: str
    field: str
    message: str
    status: int = 0
    invariant: str | None = None
    tests: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ResultLeftOut:
    """A fault that was not tried or, with no `id`, a whole response."""

    operation: str
    reason: str
    id: str | None = None
    field: str | None = None
    type: str | None = None


@dataclass(frozen=True, slots=True)
class ResultResponse:
    """The fields of a status that a passing test got."""

    status: int
    seen: tuple[str, ...] = ()
    declared: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ServiceEvidence:
    """What tells the service of an operation from another with the same path. Keys and sites are hashes."""

    first_caller: tuple[str, ...]  # a sort key that starts with a test's class and module
    configured: bool = False  # its address is `baseUrl`, or one of the spec's servers
    keys: tuple[str, ...] = ()  # its addresses, and the settings that hold them
    started_in: str | None = None  # the module whose tests start it
    sites: tuple[str, ...] = ()  # the code that starts it
    concurrent_sites: tuple[str, ...] = ()  # the code that starts other services


@dataclass(frozen=True, slots=True)
class ResultOperation:
    operation: str
    in_spec: bool = False
    excluded: bool = False
    statuses: tuple[str, ...] = ()  # as the spec declares them: 200, 4XX, default
    responses: tuple[ResultResponse, ...] = ()
    service: str = ""  # what `operation` ends in, where another service has the same method and path
    evidence: ServiceEvidence | None = None


@dataclass(frozen=True, slots=True)
class ResultInvariant:
    operation: str
    name: str
    fields: tuple[str, ...]  # those that it reads; the first is the one that it constrains


@dataclass(frozen=True, slots=True)
class Bodies:
    url: str
    request: str | None = None
    response: str | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """Equal calls from one line of one test count once."""

    test: str
    operation: str
    status: int
    location: str = ""
    query: tuple[str, ...] = ()  # the names of its parameters
    evidence: Bodies | None = None  # only where the user asked for bodies


@dataclass(frozen=True, slots=True)
class Timing:
    replays: int = 0
    replay_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class ResultAttempt:
    batch: str
    number: int
    phase: str
    detection_rate: float | None
    invariant_rate: float | None
    cost_usd: float
    summary: str


@dataclass(frozen=True, slots=True)
class ResultRuling:
    batch: str
    requirement: str
    met: bool
    confidence: float
    evidence: str


@dataclass(frozen=True, slots=True)
class Generation:
    attempts: tuple[ResultAttempt, ...] = ()
    rulings: tuple[ResultRuling, ...] = ()
    message: str = ""
    cost_usd: float = 0.0


@dataclass(frozen=True, slots=True)
class Result:
    """Antigen's record of one simulation."""

    format: Literal[1] = 1
    summary: Summary = Summary()
    tests: tuple[ResultTest, ...] = ()
    faults: tuple[ResultFault, ...] = ()
    findings: tuple[ResultFinding, ...] = ()
    left_out: tuple[ResultLeftOut, ...] = ()
    operations: tuple[ResultOperation, ...] = ()
    invariants: tuple[ResultInvariant, ...] = ()
    calls: tuple[Call, ...] = ()
    notices: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()  # test JVMs that died
    shard: Shard | None = None
    narrowed: bool = False  # only some of the project's tests were asked for
    unsupported_tests: dict[str, int] = field(default_factory=dict)  # passing ones, by framework
    generation: Generation | None = None
    timing: Timing = Timing()
