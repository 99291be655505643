"""A request as a test will send it, with the parts that are known only when it runs."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import TypeAlias

from antigen_daemon.openapi.operation import Location, Operation

Path = tuple[str | int, ...]


class Alphabet(Enum):
    """Each value is the Java method that draws from it."""

    LETTERS = "letters"
    CAPITALS = "capitals"
    DIGITS = "digits"
    UUID = "uuid"
    NUMBER = "unusedNumber"


@dataclass(frozen=True)
class Unique:
    """Different in every run."""

    alphabet: Alphabet
    length: int = 0
    prefix: str = ""
    suffix: str = ""


@dataclass(frozen=True)
class Configured:
    """Text from the config, in which ${NAME} is an environment variable."""

    text: str


@dataclass(frozen=True)
class Upload:
    pass


class Side(Enum):
    RECEIVED = "get"
    SENT = "sent"
    LOCATION = "idInLocation"
    CHOSEN = "name"  # the name that the test chose, and put in the URL


@dataclass(frozen=True)
class Ref:
    """A value of an earlier call."""

    call: "Call"
    side: Side
    path: Path = ()


Value: TypeAlias = (
    "bool | int | float | str | Unique | Configured | Upload | Ref | list[Value] | dict[str, Value] | None"
)


@dataclass(frozen=True, eq=False, repr=False)
class Call:
    operation: Operation
    path: tuple[Value, ...] = ()  # one for each parameter in the path
    parameters: Mapping[tuple[Location, str], Value] = field(default_factory=dict)
    body: Value = None
    media_type: str = ""  # empty for no body
    anonymous: bool = False
    after: tuple["Call", ...] = ()  # calls that give no value, but bring about the state that this one needs
    repeat: int = 0  # tells apart equal calls that each make a record of their own

    @cached_property
    def key(self) -> str:
        parts = (self.operation.name, self.path, self.parameters, self.body, self.anonymous, self.after)
        return hashlib.sha256(ascii((*parts, self.repeat)).encode()).hexdigest()

    @cached_property
    def sources(self) -> tuple["Call", ...]:
        """The calls whose values this one sends."""
        values = leaves([*self.path, *self.parameters.values(), self.body])
        return tuple(dict.fromkeys(value.call for _, value in values if isinstance(value, Ref)))

    @cached_property
    def history(self) -> tuple["Call", ...]:
        """All that must happen first, in order."""
        direct = (*self.sources, *self.after)
        return tuple(dict.fromkeys(call for each in direct for call in (*each.history, each)))

    @property
    def reads(self) -> bool:
        return self.operation.method in ("GET", "HEAD", "OPTIONS", "QUERY")

    @property
    def must_be_new(self) -> bool:
        """Beside a 201, a 200 means that the record was there before: it is not the test's to change."""
        return self.operation.method == "POST" and {"200", "201"} <= self.operation.responses.keys()

    @property
    def chosen_name(self) -> Unique | None:
        return next((value for value in reversed(self.path) if isinstance(value, Unique)), None)

    @property
    def on_own_data(self) -> bool:
        """Whether the path leads into something that the test made."""
        return any(isinstance(value, Ref) and not value.call.reads for value in self.path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Call({self.operation.name}, {self.key[:16]})"


def leaves(value: object, path: Path = ()) -> Iterator[tuple[Path, object]]:
    """Of a Value, or of parsed JSON."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves(member, (*path, key))
    elif isinstance(value, list):
        for index, element in enumerate(value):
            yield from leaves(element, (*path, index))
    else:
        yield path, value


def name_at(path: Path) -> str:
    return next((step for step in reversed(path) if isinstance(step, str)), "")
