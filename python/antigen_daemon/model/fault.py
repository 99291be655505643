"""Faults, and the patches that deliver them."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

WHOLE_RESPONSE = "$"
# Replaces a path segment or a map key that a report may not show.
HIDDEN_NAME = "<string>"
INVARIANT_PREFIX = "invariant:"


class FaultType(StrEnum):
    """The built-in types. An invariant's fault has the type `invariant:NAME`."""

    NULL_FIELD = "null_field"
    MISSING_FIELD = "missing_field"
    WRONG_TYPE = "wrong_type"
    EMPTY_LIST = "empty_list"
    EMPTY_STRING = "empty_string"
    BOUNDARY_VALUE = "boundary_value"
    INVALID_ENUM = "invalid_enum"
    INVALID_FORMAT = "invalid_format"
    WRONG_VALUE = "wrong_value"
    STALE_READ = "stale_read"
    UNDELETED = "undeleted"
    WRONG_STATUS = "wrong_status"
    WRONG_CONTENT_TYPE = "wrong_content_type"


class Basis(StrEnum):
    """Why a fault is wrong, strongest reason first."""

    SPEC = "spec"
    INVARIANT = "invariant"
    REQUEST = "request"
    OBSERVED = "observed"


BASIS_RANK = {basis: rank for rank, basis in enumerate(Basis)}


@dataclass(frozen=True, slots=True)
class Fault:
    """One server bug. The same bug is the same value, whichever test meets it."""

    operation: str  # GET /orders/{id}
    status: int
    field: str  # items[*].price
    type: str
    variant: str | None = None

    @property
    def id(self) -> str:
        content = json.dumps([self.operation, self.status, self.field, self.type, self.variant])
        return hashlib.sha256(content.encode()).hexdigest()[:12]


class Edit(NamedTuple):
    """Replaces bytes [start, end) of a recorded body."""

    start: int
    end: int
    replacement: bytes


@dataclass(frozen=True, slots=True)
class Edits:
    """In order, never overlapping. By column, since a fault in a long list has an edit for each element."""

    starts: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()
    replacements: tuple[bytes, ...] = ()

    @staticmethod
    def of(edits: Iterable[Edit]) -> "Edits":
        return Edits(*zip(*sorted(edits), strict=True))

    def __iter__(self) -> Iterator[Edit]:
        return map(Edit, self.starts, self.ends, self.replacements)

    def __len__(self) -> int:
        return len(self.starts)


NO_EDITS = Edits()


@dataclass(frozen=True, slots=True)
class Patch:
    exchange: int  # an index into the recording
    edits: Edits = NO_EDITS
    status: int | None = None
    content_type: str | None = None
    header_values: tuple[tuple[int, str], ...] = ()  # each with its index in the response's headers
    encoded_body: bytes = b""  # the edited body in its content encoding, if a digest covers that

    def apply(self, body: bytes) -> bytes:
        parts, done = [], 0
        for edit in self.edits:
            parts += [body[done : edit.start], edit.replacement]
            done = edit.end
        return b"".join([*parts, body[done:]])
