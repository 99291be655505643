"""What will be tried on one test."""

from dataclasses import dataclass

from pydantic import JsonValue

from antigen_daemon.model.fault import Basis, Fault, Patch


@dataclass(frozen=True, slots=True)
class PlannedFault:
    fault: Fault
    basis: Basis
    patches: tuple[Patch, ...]
    before: JsonValue  # not yet masked
    after: JsonValue
    change: str  # "set total to null"
    suggestion: str  # RestAssured code to chain after .then()


@dataclass(frozen=True, slots=True)
class HarmlessChange:
    operation: str
    change: str
    patches: tuple[Patch, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """A real response that breaks the spec or an invariant."""

    operation: str
    status: int
    field: str
    message: str
    invariant: str | None = None


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A fault, or all faults of a response, that the config or a limit kept from being tried."""

    operation: str
    reason: str
    fault: Fault | None = None


@dataclass(frozen=True, slots=True)
class Seen:
    """What one exchange showed of the API."""

    exchange: int
    operation: str
    status: int
    fields: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    faults: tuple[PlannedFault, ...] = ()
    harmless: tuple[HarmlessChange, ...] = ()
    findings: tuple[Finding, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    seen: tuple[Seen, ...] = ()
    excluded: str | None = None  # why the whole test is left out
