"""What a key that a spec has twice means. Hand-written specs have them, and most are harmless."""

from typing import Any

_PROSE = frozenset({"description", "summary", "title", "example", "examples", "operationId", "tags"})


class Conflict(Exception):  # noqa: N818
    """The two values say different things about the API."""


def is_prose(key: object) -> bool:
    return isinstance(key, str) and (key in _PROSE or key.startswith("x-"))


def reconcile(key: str, first: Any, second: Any) -> Any:
    """A path written once for GET and once for POST has both."""
    if first == second:
        return first
    if isinstance(first, dict) and isinstance(second, dict) and not key.startswith(("example", "x-")):
        return first | {
            k: reconcile(k, first[k], value) if k in first else value for k, value in second.items()
        }
    if is_prose(key):
        return second
    raise Conflict
