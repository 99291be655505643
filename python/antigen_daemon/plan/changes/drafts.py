"""What a fault type gives for one response, before the planner joins the responses that one bug would hit."""

import json
from dataclasses import dataclass

from pydantic import JsonValue

from antigen_daemon.body.document import Kind, Node
from antigen_daemon.model.fault import NO_EDITS, WHOLE_RESPONSE, Basis, Edits

_LONGEST_SHOWN = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    basis: Basis
    change: str
    suggestion: str
    before: JsonValue
    after: JsonValue
    field: str = WHOLE_RESPONSE
    variant: str | None = None
    edits: Edits = NO_EDITS
    status: int | None = None
    content_type: str | None = None


def value_of(text: bytes) -> JsonValue:
    value: JsonValue = json.loads(text.decode(errors="replace"))
    return value


def evidence(node: Node | None) -> JsonValue:
    """A string is never cut here: part of a secret could no longer be masked."""
    if node and node.is_container and node.end - node.start > _LONGEST_SHOWN:
        count = len(node.children)
        return f"a list of {count:,}" if node.kind is Kind.ARRAY else f"an object of {count:,} fields"
    value: JsonValue = node.value if node else None
    return value


def evidence_after(text: bytes) -> JsonValue:
    value = value_of(text)
    if b"\\u" in text:  # it may spell half a surrogate pair
        value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return f"a list of {len(value):,}" if isinstance(value, list) and len(text) > _LONGEST_SHOWN else value
