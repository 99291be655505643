"""Checks values against plain JSON Schema. The one module that knows the validator library."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from antigen_daemon.openapi.keywords import Node

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError

T = TypeVar("T")

CHECKED_FORMATS = frozenset({"date", "date-time", "uuid", "email", "uri"})
OPAQUE_UNION = "a union, doubly negated"
# Only ASCII makes a word in ECMA-262. The validator's `\b` takes any letter, as Java's does before 19.
ASCII_WORD_EDGES = {
    r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))",
    r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))",
}


@dataclass(frozen=True, slots=True)
class Violation:
    path: tuple[str | int, ...]  # of the value; for `required` and `additionalProperties`, of the key
    keyword: str
    message: str  # never quotes the value, which may be a secret


class Validator:
    def __init__(self, schema: Node) -> None:
        from jsonschema_rs import Draft202012Validator

        options: Any = {"validate_formats": True, "formats": {"email": _is_email}, "mask": "the value"}
        self._compiled = _call(lambda each: Draft202012Validator(each, **options), schema)

    def accepts(self, instance: Any) -> bool:
        return _call(self._compiled.is_valid, instance)

    def violations(self, instance: Any) -> list[Violation]:
        errors = _call(lambda each: list(self._compiled.iter_errors(each)), instance)
        return list(dict.fromkeys(each for error in errors for each in _explain(error)))


def distance(found: list[Violation], depth: int = 0) -> tuple[bool, bool, int]:
    """Orders the branches of a union by how far a value, `depth` steps into the body, is from each."""
    wrong_type = any(each.keyword == "type" and len(each.path) == depth for each in found)
    wrong_tag = any(each.keyword in ("const", "enum") and len(each.path) == depth + 1 for each in found)
    return wrong_type, wrong_tag, len(found)


def _is_email(text: str) -> bool:
    """The library holds a domain such as ab--cd.com to IDNA's rules, which RFC 5321 does not."""
    return _strict_email()(re.sub("--+", "-", text))


@cache
def _strict_email() -> Callable[[str], bool]:
    from jsonschema_rs import Draft202012Validator

    return Draft202012Validator({"format": "email"}, validate_formats=True).is_valid


def _call(function: Callable[[Any], T], value: Any) -> T:
    try:
        return function(value)
    except UnicodeEncodeError:
        # JSON may hold half a surrogate pair, which the library's strings cannot.
        return function(
            json.loads(json.dumps(value, ensure_ascii=False, default=float).encode(errors="replace"))
        )


def _explain(error: "ValidationError") -> list[Violation]:
    path = tuple(error.instance_path)
    kind: Any = error.kind
    if branches := getattr(kind, "context", None):
        explained = [[each for cause in branch for each in _explain(cause)] for branch in branches]
        return min(explained, key=lambda found: distance(found, len(path)))
    if kind.name == "required":
        return [Violation((*path, kind.property), "required", "is required, but missing")]
    if kind.name in ("additionalProperties", "unevaluatedProperties"):
        return [
            Violation((*path, key), "additionalProperties", "is not a declared field")
            for key in kind.unexpected
        ]
    if kind.name == "const":
        return [Violation(path, "const", f"is not {json.dumps(kind.expected_value, default=str)}")]
    if kind.name == "type" and error.instance is None:
        return [Violation(path, "type", "is null, but not nullable")]
    if kind.name == "not" and kind.schema.get("$comment") == OPAQUE_UNION:
        return [Violation(path, "anyOf", "fits none of the schema's alternatives")]
    if kind.name == "pattern" and not hasattr(kind, "pattern"):
        return []  # the search gave up, which says nothing against the value
    message = error.message.removeprefix("the value ")
    for written, expanded in ASCII_WORD_EDGES.items():
        message = message.replace(expanded, written)
    return [Violation(path, kind.name, message)]
