"""HTTP traffic, and what one test did in the real run."""

from dataclasses import dataclass, field
from enum import StrEnum

from antigen_daemon.model.context import RecordingContext

Headers = tuple[tuple[str, str], ...]

SETUP_METHOD = "<setup>"


def header(headers: Headers, name: str) -> str | None:
    wanted = name.lower()
    return next((value for key, value in headers if key.lower() == wanted), None)


def is_success(status: int) -> bool:
    return status // 100 == 2


class Phase(StrEnum):
    BODY = "body"
    BEFORE = "before"
    AFTER = "after"


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    url: str
    headers: Headers = ()
    body: bytes = b""

    @property
    def is_form(self) -> bool:
        return "x-www-form-urlencoded" in (header(self.headers, "content-type") or "").lower()


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Headers = ()
    body: bytes = b""
    encoded_body: bytes = b""  # as sent, if the response has a content encoding


@dataclass(frozen=True, slots=True)
class Exchange:
    request: Request
    response: Response | None  # None when the client threw
    phase: Phase = Phase.BODY
    location: str = ""  # File.java:12
    client_call: int = 0  # equal for the requests of one call into an HTTP client; 0 if unknown


@dataclass(frozen=True, slots=True)
class Failure:
    type: str
    message: str
    assertion: bool
    location: str = ""
    phase: Phase = Phase.BODY

    @property
    def summary(self) -> str:
        """An assertion's message, or else the type and the message."""
        return (self.assertion and self.message) or f"{self.type}: {self.message}".rstrip(": ")


class RealResult(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Recording:
    class_name: str
    method: str
    exchanges: tuple[Exchange, ...] = ()
    invocation: tuple[int, ...] = ()
    result: RealResult = RealResult.PASSED
    failure: Failure | None = None
    duration_millis: int = 0
    unreplayable: str = ""
    context: RecordingContext = field(default_factory=RecordingContext)
    concurrently_changed_state: str = ""

    @property
    def name(self) -> str:
        return f"{self.class_name}.{self.method}" + "".join(f"[{n}]" for n in self.invocation)
